# The default run: the paper's Table 2 and Figure 1. README.md lists every key.
datasets: [orl]
recipes: [paper]
methods: [src, ksrc, crc, kcrc, tkcrc1, tkcrc2, tksdl]
train_sizes: [1, 2, 3, 4, 5]
splits: 50
seed: 0
