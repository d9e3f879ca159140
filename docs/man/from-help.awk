# Makes a command's man page from its --help, printed with no line wrapped.

function print_head(    summary) {
    summary = tolower(substr($0, 1, 1)) substr($0, 2)
    sub(/[.:]( .*)?$/, "", summary)
    begin_page(1, summary)
    print ".SH SYNOPSIS\n.nf" usage "\n.fi\n.SH DESCRIPTION"
    part = "description"
}

function print_option(    line, name) {
    line = $0
    sub(/^ +/, "", line)
    match(line, /^(-., )?[^ ]+/)
    name = escape(substr(line, 1, RLENGTH))
    line = substr(line, RLENGTH + 1)
    sub(/=/, "\\fR=\\fI", name)
    sub(/^ +/, "", line)
    print ".TP\n\\fB" name "\\fR"
    if (line != "") {
        print prose(line)
    }
}

!part && /^(Usage|  or): / {
    sub(/^[^:]*: +/, "")
    usage = usage "\n" escape($0)
    next
}
!part { print_head() }

/^$/ { set_verbatim(0); next }
/^Mandatory or optional arguments/ { next }

part == "description" && /^ / { print ".SH OPTIONS"; part = "options" }
part == "options" && /^  -\?/ { print ".SS Help" }
part == "options" && /^  (    -|-)-?[^ ]/ { print_option(); next }
part == "options" && /^ [^ ]/ { sub(/^ /, ""); sub(/:$/, ""); print ".SS " escape($0); next }
part == "options" && /^ / { sub(/^ +/, ""); print prose($0); next }

/^Examples:$/ { set_verbatim(0); print ".SH EXAMPLES"; part = "examples"; next }
/^Other commands/ { print ".SH COMMANDS"; part = "commands" }
part == "options" { print ".SH NOTES"; part = "notes" }

/^  / { set_verbatim(1); print escape(substr($0, 3)); next }
{ set_verbatim(0); print prose($0) }

END {
    set_verbatim(0)
    print ".SH EXIT STATUS\n0 on success, 1 for a failure or bad input, 2 for a mistake of usage."
    end_page()
}
