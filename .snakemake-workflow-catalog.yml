usage:
  mandatory-flags:
    desc: Install the Python package first, with `pip install .` in a clone. No flag is needed.
  software-stack-deployment:
    conda: true
  report: true
