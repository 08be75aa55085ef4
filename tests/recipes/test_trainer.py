import pytest

from spaneval.compat.transformers import compute_metrics
from tests.recipes.page import needs, run_recipe

transformers = needs("transformers")
tiny = needs("tests.recipes.tiny_model")


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def assert_as_seqeval(scores, model, dataset):
    report = tiny.seqeval_report(model, dataset)
    assert scores["eval_f1"] == pytest.approx(report["micro avg"]["f1-score"]) != 0
    assert scores["eval_PER_recall"] == pytest.approx(report["PER"]["recall"])
    assert scores["eval_PER_number"] == report["PER"]["support"]


def test_the_recipe_and_further_evaluations(capsys):
    model, dataset = tiny.tagger(), tiny.sentences(45)
    names = run_recipe("Hugging Face Trainer", model=model, dataset=dataset, collator=tiny.collate)
    assert_as_seqeval(names["scores"], model, dataset)
    assert "Signature" in capsys.readouterr().out
    assert_as_seqeval(names["trainer"].evaluate(dataset[:30]), model, dataset[:30])
    predicted = names["trainer"].predict(dataset, metric_key_prefix="eval")
    assert_as_seqeval(predicted.metrics, model, dataset)


@pytest.mark.parametrize("arguments", [{}, {"batch_eval_metrics": True}, {"eval_do_concat_batches": False}])
@pytest.mark.parametrize("outputs", ["logits", "hidden states", "ids"])
def test_each_way_to_gather_each_kind_of_output(arguments, outputs):
    model, dataset = tiny.tagger(output_hidden_states=outputs == "hidden states"), tiny.sentences(45)
    trainer = transformers.Trainer(
        model=model,
        args=transformers.TrainingArguments("output", report_to="none", **arguments),
        data_collator=tiny.collate,
        compute_metrics=compute_metrics(model.config.id2label),
        preprocess_logits_for_metrics=(lambda logits, labels: logits.argmax(-1)) if outputs == "ids" else None,
    )
    assert_as_seqeval(trainer.evaluate(dataset), model, dataset)
