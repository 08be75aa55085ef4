site_name: spaneval
use_directory_urls: false  # so that site/index.html works without a server
theme:
  name: readthedocs
  highlightjs: false
extra_css:
  - reference/tables.css

nav:
  - index.md
  - inputs.md
  - scoring.md
  - explaining.md
  - leaks-and-agreement.md
  - language-models.md
  - pipelines.md
  - output.md
  - migrating.md
  - performance.md
  - architecture.md
  - Reference:
      - reference/commands.md
      - reference/options.md
      - reference/library.md

hooks:
  - docs/reference/generate.py
exclude_docs: |
  *.py
  __pycache__/

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          options:
            extensions: [docs/reference/generate.py]
            heading_level: 3
            show_root_heading: true
            show_signature_annotations: true
            show_source: false
            show_bases: false
            show_if_no_docstring: true
            show_attribute_values: false
            inherited_members: true
            members_order: source
            filters: ["!^_", "!^(of|between|tally|chosen|watched|numbered|error_numbers|as_json|scores_dict|for_command_line)$"]
