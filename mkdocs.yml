site_name: cardenvs
site_description: Fast, exact reinforcement-learning environments for hidden-information card games
site_dir: build/site
use_directory_urls: false  # so that the links work from a folder, without a server

theme:
  name: material
  font: false  # which would come from Google
  features: [content.code.copy, navigation.sections, toc.follow]

markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc: {permalink: true, toc_depth: 3}

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [., agents]
          options:
            allow_inspection: false  # it reads the source, so no optional library is needed
            docstring_style: google
            docstring_options: {returns_multiple_items: false}
            docstring_section_style: list
            filters: ["!^_"]
            heading_level: 3
            line_length: 80
            members_order: source
            separate_signature: true
            show_bases: false
            show_root_heading: true
            show_signature_annotations: true
            show_source: false
            signature_crossrefs: true

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

nav:
  - Start:
      - index.md
      - tutorial.md
      - glossary.md
  - Guides:
      - interface.md
      - events.md
      - agents.md
      - arena.md
      - ratings.md
      - language-models.md
      - training.md
      - methods.md
      - networks.md
      - trainers.md
      - collector.md
      - datasets.md
      - gpu.md
      - research.md
      - expert.md
      - exact.md
      - browser.md
      - people.md
      - adding-a-game.md
      - debugging.md
  - Games:
      - schafkopf.md
      - president.md
      - shithead.md
      - durak.md
      - dalmuti.md
      - tichu.md
      - maumau.md
      - leduc.md
  - Results:
      - ladder.md
      - benchmarks.md
      - exact-results.md
  - Reference:
      - reference.md
      - command.md
      - formats.md
      - architecture.md
