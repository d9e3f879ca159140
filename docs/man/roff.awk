# What the two converters share.

function escape(text) {
    gsub(/\\/, "\\e", text)
    gsub(/-/, "\\-", text)
    gsub(/'/, "\\(aq", text)
    gsub(/"/, "\\(dq", text)
    gsub(/\^/, "\\(ha", text)
    gsub(/…/, "...", text)
    gsub(/−/, "\\-", text)
    return text ~ /^\./ ? "\\&" text : text
}

# Escapes, and sets `code` in bold.
function prose(text,    parts, count, i, result) {
    count = split(escape(text), parts, "`")
    result = parts[1]
    for (i = 2; i <= count; i++) {
        result = result (i % 2 ? "\\fR" : "\\fB") parts[i]
    }
    return result
}

function begin_page(section, summary) {
    print ".TH " toupper(page) " " section " \"\" \"cachesim " version "\" \"cachesim manual\""
    print ".nh\n.ad l\n.SH NAME\n" escape(page) " \\- " escape(summary)
}

# Opens or closes a block that is shown as it is.
function set_verbatim(wanted) {
    if (wanted != verbatim) {
        print wanted ? ".PP\n.RS 2\n.EX" : ".EE\n.RE\n.PP"
    }
    verbatim = wanted
}

function end_page(    names, count, i) {
    print ".SH SEE ALSO"
    count = split(pages, names, " ")
    for (i = 1; i <= count; i++) {
        sub(/.*\//, "", names[i])
        sub(/\./, " (", names[i])
        print ".BR " escape(names[i]) ")" (i < count ? "," : "")
    }
    print ".PP\nThe full manual is in\n.IR \"" escape(docdir) "\" ."
}
