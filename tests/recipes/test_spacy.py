from spaneval import score_spans
from tests.recipes.page import needs, run_recipe
from tests.support import counts

spacy = needs("spacy")


def test_entities_and_span_groups(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    nlp = spacy.blank("en")
    found = {"Ana": "PER", "Bank of Lyon": "ORG", "Lyon": "LOC", "Orta": "LOC"}
    patterns = [{"pattern": text, "label": label} for text, label in found.items()]
    nlp.add_pipe("entity_ruler").add_patterns(patterns)
    nlp.add_pipe("span_ruler", config={"spans_key": "sc"}).add_patterns(patterns)

    # Gold has "Lake Orta" as one token, which the pipeline does not.
    words = ["Ana", "left", "Bank", "of", "Lyon", "for", "Lake Orta"]
    doc = spacy.tokens.Doc(nlp.vocab, words, ents=["B-PER", "O", "B-ORG", "I-ORG", "I-ORG", "O", "B-LOC"])
    doc.spans["sc"] = [*doc.ents, spacy.tokens.Span(doc, 4, 5, "LOC")]
    plain = nlp("Nothing here")
    spacy.tokens.DocBin(docs=[doc, plain]).to_disk("dev.spacy")

    names = run_recipe("spaCy", nlp=nlp)
    assert counts(names["entities"]) == (2, 1, 1)
    assert counts(names["groups"]) == (3, 1, 1)


def test_a_doc_with_missing_annotation_is_left_out():
    vocab = spacy.blank("en").vocab
    done, open_doc, partly = (
        spacy.tokens.Doc(vocab, ["Ines", "rowed"], ents=ents) for ents in (["B-PER", "O"], None, ["B-PER", None])
    )
    result = score_spans([done, open_doc, partly], [done] * 3)
    assert (counts(result), [(note.code, note.count) for note in result.notes]) == ((1, 0, 0), [("unannotated", 2)])
