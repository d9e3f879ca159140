# Makes a man page from a page of the manual: headings, paragraphs, lists, code and tables.

function plain(text) {
    while (match(text, /\[[^]]*\]\([^)]*\)/)) {
        text = substr(text, 1, RSTART - 1) link_text(substr(text, RSTART, RLENGTH)) \
            substr(text, RSTART + RLENGTH)
    }
    gsub(/\*/, "", text)
    return prose(text)
}

function link_text(link) {
    return substr(link, 2, index(link, "]") - 2)
}

# A row becomes a tagged paragraph: the first cell, the last, then the others under their headings.
function print_row(    cells, count, tag, i) {
    count = split($0, cells, / *\| */) - 1
    tag = headings[2] == "" ? 3 : 2 # a first column with no heading only numbers the rows
    print ".TP\n" plain(cells[tag]) "\n" plain(cells[count])
    for (i = tag + 1; i < count; i++) {
        if (cells[i] != "") {
            print ".br\n" plain(headings[i] ": " cells[i])
        }
    }
}

NR == 1 { begin_page(5, summary); print ".SH DESCRIPTION"; next }
/^```/ { set_verbatim(!verbatim); next }
verbatim { print escape($0); next }

/^$/ { in_table = 0; print ".PP"; next }
/^## / { gsub(/`/, ""); print ".SH " escape(toupper(substr($0, 4))); next }
/^### / { print ".SS " plain(substr($0, 5)); next }
/^- / { print ".IP \\(bu 2\n" plain(substr($0, 3)); next }

/^\|---/ { next }
/^\|/ && !in_table { in_table = split($0, headings, / *\| */); next }
/^\|/ { print_row(); next }

{ sub(/^ +/, ""); print plain($0) }

END { end_page() }
