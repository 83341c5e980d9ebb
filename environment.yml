# ./run builds this in .env/. By hand: conda env create -f environment.yml
name: goldfish
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  # The recordings come from 0.24, which can also import SmolLM2. Unasked, the solver may take CUDA.
  - ollama=0.24.*=cpu*
  - ollama-python>=0.6
  - jupyterlab>=4.2
  - ipywidgets>=8.1
  - matplotlib-base>=3.9
  - nbval>=0.11
  - pytest>=8.2,<10
  - actionlint  # for `./run test --install`; PyPI has no build from its makers
  - pip
  - pip:
      - --editable .
