"""Files and Python objects to records. Reading answers three separate questions:

    containers/   How is the input cut into records and fields?    delimited lines, workbooks, JSON
    notations/    How does a field state its spans?                tags, offsets, strings, markup, words
    plan.py       Which field is which, on each side?              by `names`, `fields` and `conventions`

A format that describes itself, such as brat or CoNLL-U, is a module of `formats/`. Python objects are read in
`objects/`. How the two sides' records pair is the next stage's business: see `align/records.py`.
"""
