# For `--sdm conda`. It lists the dependencies of pyproject.toml.
channels: [conda-forge]
dependencies:
  - python >=3.11
