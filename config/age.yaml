# The KLDA poster's age experiment. Set `path`, or pass --data: the MORPH-II sheet, any sheet with a
# column `age`. For UTKFace, add --pattern '(?P<age>[0-9]+)_[^/]*$'.
experiment: age
datasets:
  - {path: data/morph/morph_2008_nonCommercial.csv, sample: 1000, anonymous: true, size: [70, 60]}
klda:
  age_groups: [25, 50]
