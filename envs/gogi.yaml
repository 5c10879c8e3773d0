# For --sdm conda. Jobs take gogi from this checkout and gensim from the cache.
# A test keeps the pins equal to requirements.txt.
channels: [conda-forge]
dependencies:
  - python=3.14
  - pip
  - pip:
      - charset-normalizer==3.5.3
      - filelock==4.7.0
      - fugashi==1.5.2
      - indexed_bzip2==2.1.0
      - ipadic==1.0.0
      - janome==0.6.1
      - Jinja2==3.1.6
      - matplotlib==3.11.2
      - nltk==3.10.4
      - numba==0.68.1
      - numpy==2.5.5
      - openpyxl==3.1.5
      - pandas==3.1.2
      - platformdirs==4.16.0
      - py-rattler==0.30.2
      - pyarrow==27.0.0
      - pydantic==2.14.4
      - python-calamine==0.12.0
      - PyYAML==6.0.5
      - requests==2.34.2
      - rich==15.0.0
      - safetensors==0.8.0
      - scikit-learn==1.10.0
      - scipy==1.18.1
      - sentence-transformers==6.3.0
      - smart_open==7.7.1
      - spacy==3.8.21
      - torch==2.16.0
      - transformers==5.27.1
      - typer==0.37.1
      - urllib3==2.8.1
