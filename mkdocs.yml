site_name: psyloom
site_description: Join what people say with how they score
use_directory_urls: false  # so that the built site opens from a folder
theme:
  name: material
  font: false  # no request to a font server
  features: [navigation.sections, content.code.copy]
validation:
  omitted_files: warn
  anchors: warn
  unrecognized_links: warn
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [src]
          options:
            docstring_style: numpy
            docstring_options: {warn_missing_types: false, warn_unknown_params: false}
            extensions: [scripts/real_signatures.py]
            show_source: false
            show_root_heading: true
            show_if_no_docstring: true
            separate_signature: true
            show_signature_annotations: true
            members_order: __all__
            heading_level: 2
markdown_extensions:
  - pymdownx.superfences
nav:
  - index.md
  - Your task:
      - tasks/validate-a-scale.md
      - tasks/shorten-a-scale.md
      - tasks/open-answers.md
      - tasks/fluency-study.md
  - Using psyloom:
      - The page in your browser: app.md
      - report.md
      - input.md
      - study.md
      - scaling.md
      - privacy.md
      - models.md
      - coming-from.md
  - Analyses:
      - questionnaire.md
      - meaning.md
      - confirm.md
      - shorten.md
      - wording.md
      - Distress: distress.md
      - fluency.md
      - fluency-networks.md
      - fluency-time.md
      - corpus.md
      - Themes and stressors: themes.md
      - relate.md
      - Counting words: count.md
  - Methods:
      - All analyses: methods/study.md
      - Questionnaires: methods/questionnaires.md
      - Distress: methods/distress.md
      - Verbal fluency: methods/fluency.md
      - Texts: methods/texts.md
      - departures.md
  - Validation:
      - claims.md
      - Questionnaires: validation/questionnaires.md
      - Distress: validation/distress.md
      - Verbal fluency: validation/fluency.md
      - Texts: validation/texts.md
      - agreement.md
      - benchmarks.md
  - For programmers:
      - api.md
      - architecture.md
