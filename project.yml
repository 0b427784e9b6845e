title: "spacy-vwspr: a sentiment pipeline from keywords and unlabelled reviews"
description: >
  `spacy project run all` parses a corpus, trains the classifier with no labels, assembles the
  pipeline, scores it and writes a report. To change a variable, name the folder too:
  `spacy project run all . --vars.corpus reviews.csv`.

vars:
  # A public corpus: demo, or one of the paper's: imdb, yelp, amazon.
  dataset: "demo"
  # How many of its reviews to use. With 0: 6,000 of the demo, and as many as the paper of the rest.
  size: 0
  # Set this to your own file, and no public corpus is fetched. Weasel reads variables as JSON, so
  # write a Windows path with forward slashes, or with each backslash doubled.
  corpus: "corpus/public.jsonl"
  # Needed only if the text column is not plain. A title is read before the text.
  text_column: ""
  title_column: ""
  # Needed only if a command asks for them.
  encoding: ""
  sheet: ""
  label_column: ""
  label_scale: ""
  # sentiment or topics. If empty, it is inferred from the keywords.
  kind: ""
  # For an ordered scale: spacy_vwspr/data/three-classes.yml, or five-stars.yml beside it.
  keywords: "assets/keywords/${vars.dataset}.yml"
  # A file from `vwspr aspects`. If empty, the report proposes its own.
  aspects: ""
  # efficiency, accuracy or paper.
  preset: "efficiency"
  # A Hugging Face encoder, a folder, or "none".
  teacher: "intfloat/e5-small-v2"
  parser: "en_core_web_sm"
  seed: 0
  gpu_id: -1
  # The address of a Dask scheduler, to send the slow steps to a cluster.
  scheduler: ""
  # For `report` and `words`: a column of groups. For `report`, also one of dates.
  group: ""
  date: ""
  date_order: ""
  # For `words-rated`: a column of ratings.
  target: "label"
  # For `reproduce`: a folder of yelp, imdb and amazon .jsonl.gz. If empty, they are downloaded.
  data: ""
  # The folder of the Lexicon baseline's word lists. By default, lexicons/ in the data folder.
  lexicons: ""
  corpora: "yelp,imdb,amazon"
  seeds: 3
  # For `package`.
  name: "vwspr"
  version: "0.1.0"

directories: ["corpus", "training", "metrics", "packages"]

workflows:
  all: [parser, data, parse, train, assemble, evaluate, report]

commands:
  - name: parser
    help: "Install the parser, if it is missing"
    script:
      - python scripts/run.py spacy_vwspr get-parser "${vars.parser}"

  - name: data
    help: "Fetch, check and sample the public corpus, unless you gave your own"
    script:
      - >-
        python scripts/run.py scripts.get_data "${vars.dataset}" corpus/public.jsonl --size ${vars.size}
        --needed "${vars.corpus}"
    deps: [scripts/get_data.py]

  - name: parse
    help: "Check the reviews, keywords and teacher, then parse once on all cores"
    script:
      - >-
        python scripts/run.py spacy_vwspr parse "${vars.corpus}" -o corpus/train
        --text-column "${vars.title_column}" --text-column "${vars.text_column}"
        --encoding "${vars.encoding}" --sheet "${vars.sheet}"
        --keywords "${vars.keywords}" --preset "${vars.preset}" --teacher "${vars.teacher}"
        --kind "${vars.kind}" --parser "${vars.parser}" --cache training/cache
        --scheduler "${vars.scheduler}"
    # With no outputs listed it always runs. Its own cache also notices an upgraded parser.

  - name: train
    help: "Train the classifier with the VWS-PR objective"
    script:
      - >-
        python scripts/run.py spacy train "configs/${vars.preset}.cfg" -o training/classifier
        --paths.train corpus/train --paths.keywords "${vars.keywords}" --paths.cache training/cache
        --initialize.components.vwspr_textcat.teacher.name "${vars.teacher}"
        --initialize.components.vwspr_textcat.teacher.scheduler "${vars.scheduler}"
        --components.vwspr_textcat.kind "${vars.kind}" --system.seed ${vars.seed} --gpu-id ${vars.gpu_id}
    deps: [corpus/train, "${vars.keywords}", "configs/${vars.preset}.cfg"]
    outputs: [training/classifier/model-last]

  - name: assemble
    help: "Join the parser, the extractor, the classifier and any aspects in training/model"
    script:
      - >-
        python scripts/run.py spacy_vwspr assemble training/classifier/model-last -o training/model
        --parser "${vars.parser}" --aspects "${vars.aspects}" --corpus corpus/train
        --teacher "${vars.teacher}" --cache training/cache
    deps: [training/classifier/model-last, corpus/train]
    # With no outputs listed it always runs, and so notices an edited aspects file.

  - name: evaluate
    help: "Print the score, if the corpus has labels, and a few predictions"
    script:
      - >-
        python scripts/run.py spacy_vwspr evaluate training/model "${vars.corpus}" -o metrics/scores.json
        --text-column "${vars.title_column}" --text-column "${vars.text_column}"
        --encoding "${vars.encoding}" --sheet "${vars.sheet}"
        --label-column "${vars.label_column}" --label-scale "${vars.label_scale}"
        --examples 6 --allow-unlabelled --scheduler "${vars.scheduler}"
    deps: [training/model]

  - name: report
    help: "Write metrics/report.html"
    script:
      - >-
        python scripts/run.py spacy_vwspr report training/model "${vars.corpus}" -o metrics/report.html
        --group "${vars.group}" --date "${vars.date}" --date-order "${vars.date_order}"
        --text-column "${vars.title_column}" --text-column "${vars.text_column}"
        --encoding "${vars.encoding}" --sheet "${vars.sheet}"
        --label-column "${vars.label_column}" --label-scale "${vars.label_scale}"
        --scheduler "${vars.scheduler}"
    deps: [training/model, "${vars.corpus}"]
    outputs: [metrics/report.html]

  - name: words
    help: "Write metrics/words.html: the words behind the model's verdicts, by group if one is set"
    script:
      - >-
        python scripts/run.py spacy_vwspr words "${vars.corpus}" --model training/model -o metrics/words.html
        --group "${vars.group}" --seed ${vars.seed}
        --text-column "${vars.title_column}" --text-column "${vars.text_column}"
        --encoding "${vars.encoding}" --sheet "${vars.sheet}"
        --scheduler "${vars.scheduler}"
    deps: [training/model, "${vars.corpus}"]
    outputs: [metrics/words.html, metrics/words_table.csv]

  - name: words-rated
    help: "Write metrics/words_rated.html: the words behind real ratings. Needs no model"
    script:
      - >-
        python scripts/run.py spacy_vwspr words "${vars.corpus}" --target "${vars.target}"
        -o metrics/words_rated.html --group "${vars.group}" --seed ${vars.seed}
        --text-column "${vars.title_column}" --text-column "${vars.text_column}"
        --encoding "${vars.encoding}" --sheet "${vars.sheet}"
        --scheduler "${vars.scheduler}"
    deps: ["${vars.corpus}"]
    outputs: [metrics/words_rated.html, metrics/words_rated_table.csv]

  - name: package
    help: "Build a wheel of the pipeline in packages/"
    script:
      - >-
        python scripts/run.py spacy package training/model packages --name "${vars.name}"
        --version "${vars.version}" --build wheel --force
    deps: [training/model]
    outputs: ["packages/en_${vars.name}-${vars.version}"]

  # These two list no outputs, since they keep their own finished runs.
  - name: reproduce
    help: "Run every method of the paper's Table 4, and write metrics/paper-table.md"
    script:
      - python scripts/run.py spacy_vwspr get-parser
      - >-
        python scripts/run.py benchmarks.reproduce table --data "${vars.data}" --lexicons "${vars.lexicons}"
        --corpora "${vars.corpora}" --seeds ${vars.seeds}

  - name: reproduce-figure
    help: "Sweep beta, gamma1 and gamma2, and draw metrics/paper-figure.png"
    script:
      - python scripts/run.py spacy_vwspr get-parser
      - >-
        python scripts/run.py benchmarks.reproduce figure --data "${vars.data}"
        --corpora "${vars.corpora}" --seeds ${vars.seeds}
