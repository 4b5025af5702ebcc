# ORL with γ, b and h as the paper's Table 1 prints them. docs/method.md says why γ is not the default.
experiment: table1
methods: [tksdl]
recipes:
  - name: paper
    reproduces: table2
    bandwidth: {airm: 490, lerm: 8000, chol: 410, prmhd: 2000, frob: 20000}
    sparsity: 0 # The paper gives no λ, and any other wipes out the faint codes of so narrow a γ.
    n_atoms: 120
    n_hidden: 1000
