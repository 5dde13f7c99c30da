# The grades of each stage. Grade 0 is kindergarten, and grade 12 the last year of school.
#   borderline: grades that belong to a stage only where the site says so
#   restarts:   each stage counts from one again, so that 高中二年级 is grade 11

cn:
  stages: {preschool: 0, primary: 1-6, junior: 7-9, senior: 10-12}
  borderline: {junior: 6}
  restarts: yes
cn-54:  # five primary years and four junior ones: 初一 is grade 6
  stages: {preschool: 0, primary: 1-5, junior: 6-9, senior: 10-12}
  borderline: {primary: 6}
  restarts: yes
tw:
  stages: {preschool: 0, primary: 1-6, junior: 7-9, senior: 10-12}
  restarts: yes
vn:
  stages: {preschool: 0, primary: 1-5, junior: 6-9, senior: 10-12}
us:
  stages: {preschool: 0, primary: 1-5, junior: 6-8, senior: 9-12}
  borderline: {primary: 6, junior: 5-9}
england:  # Year N is grade N - 1
  stages: {preschool: 0, primary: 1-5, junior: 6-8, senior: 9-12}
  borderline: {primary: 0}
  key_stages: {1: 0-1, 2: 2-5, 3: 6-8, 4: 9-10, 5: 11-12}
