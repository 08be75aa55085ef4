"""seqeval 1.2.2, with its module paths: change `from seqeval` to `from spaneval.compat.seqeval`."""
