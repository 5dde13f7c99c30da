# An example in three languages, written by a language model. Copy it to your home's topics/ folder to change it.
title: 分数与小数
categories:
  分数:
    - 分数, 分母, 真分数, 假分数, 带分数, 几分之一, 几分之几, 倒数
    - 通分, 约分, 最简分数: 2
    # It also means a molecule.
    - 分子: 0.5
    - fraction, denominator, mixed number
    - phân số, tử số, mẫu số, hỗn số, quy đồng
  小数: [小数, 小数点, 循环小数, decimal, số thập phân]
  百分数: [百分数, 百分比, 百分率, percent, percentage, phần trăm]
