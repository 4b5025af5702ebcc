# The default run: the paper's Table 2 and Figure 1, beside the recipe `robust`.
# README.md lists every key.
datasets: ["tksdl:orl"]
recipes: [paper, robust]
methods: [src, ksrc, crc, kcrc, tkcrc1, tkcrc2, klda, tksdl]
train_sizes: [1, 2, 3, 4, 5]
splits: 50
seed: 0
