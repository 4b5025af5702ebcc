# The KLDA poster's age experiment on all of FG-NET. Set `path`, or pass --data.
experiment: fgnet
datasets:
  - {path: data/FGNET, name: FG-NET, size: [70, 60]}
klda:
  age_groups: [25, 50]
