"""Print one Markdown table of same-run ratios. A topic is a module with `measure(folder)`, which yields rows."""

import pkgutil
import sys
import tempfile
from importlib import import_module
from pathlib import Path

topics = [module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)])]
topics = [name for name in topics if name not in ("__main__", "corpus", "harness")]
if unknown := set(sys.argv[1:]) - set(topics):
    sys.exit(f"no such topic: {', '.join(sorted(unknown))}; there are {', '.join(topics)}")

print("| Work | spaneval | Against | It takes | Ratio | Floor, aim |\n|---|---:|---|---:|---:|---|")
missed = False
for topic in sys.argv[1:] or topics:
    with tempfile.TemporaryDirectory() as folder:
        for row in import_module(f"benchmarks.{topic}").measure(Path(folder)):
            print(row, flush=True)
            missed |= row.missed
sys.exit(missed)
