# CACHESIM_LACKS(FEATURE, DEBIAN-PACKAGE): adds a line to configure's closing list.
AC_DEFUN([CACHESIM_LACKS], [cachesim_lacks="$cachesim_lacks
  $1 (Debian: $2)"])

# CACHESIM_OPTIONAL(NAME, PREFIX, MODULE, DEBIAN-PACKAGE, FEATURE): a pkg-config module that
# --without-NAME leaves out. Sets HAVE_PREFIX for both C and automake.
AC_DEFUN([CACHESIM_OPTIONAL], [
AC_ARG_WITH([$1], [AS_HELP_STRING([--without-$1], [build without $5])])
have_$1=no
AS_IF([test "$with_$1" != no], [PKG_CHECK_MODULES([$2], [$3], [have_$1=yes], [:])])
AS_IF([test "$have_$1" = yes], [AC_DEFINE([HAVE_$2], [1], [Define if $1 is available.])],
      [test "$with_$1" = yes], [AC_MSG_ERROR([$1 was asked for but not found (Debian: $4)])],
      [CACHESIM_LACKS([$5], [$4])])
AM_CONDITIONAL([HAVE_$2], [test "$have_$1" = yes])
])
