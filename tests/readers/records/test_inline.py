def test_lines_that_are_one_entity_each_are_not_tagged_words(write):
    gold, pred = write("g", "Ana B-PER\n\nOslo B-LOC\n"), write("p", "<PER>Ana</PER>\n<LOC>Oslo</LOC>\n")
    assert counts(score_files(gold, pred)) == (2, 0, 0)
