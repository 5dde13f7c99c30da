# What Taiwan and Hong Kong say differently. Everything in the zh files applies as well; zh.yaml explains the lists.
# On a site in traditional Chinese, an entry here replaces the same word there.

grade:
  7: 國七
  8: 國八
  9: 國九
  1-2: 低年級
  3-4: 中年級
  5-6: 高年級
  1-4: 中低年級, 低中年級
  3-6: 中高年級

stage:
  preschool: 附幼
  primary: 國小, 國民小學, 實小
  junior:
    names: 國中, 國民中學, 國中會考
    hints: 會考, 教育會考, 基測
  senior:
    names: 高職, 高中職, 高級中等學校, 技術型高中, 女中
    hints: 學測, 指考, 分科測驗, 統測, dse, 文憑試
  higher: {names: 大專院校, hints: 研究所}

exam:
  huikao: {names: "教育會考, 國中會考", words: 會考}
  xuece: 學測, 學科能力測驗

subject:
  chinese:
    names: 國語, 國文, 國語文
    words: 語文, 中文
    branches: 注音, 國學常識
    # The learning area 語文 holds English too, so a subject that is named overrides it.
    hints: 語文領域, 國字, 語詞, 造句
    short: 國
  math:
    names: 數甲, 數乙
    hints: 機率, 多項式, 畢氏定理
    short: 數, 數a, 數b
  english: {names: "英文, 英語文", branches: "全民英檢, 英聽, 多益", short: 英}
  physics: 理化
  chemistry: 理化
  science:
    names: 自然科學, 自然與生活科技, 自然領域, 自然科, 地球科學, 常識科
    words: 自然
    short: 自, 地科
  social_studies:
    names: 社會領域, 社會科
    words: 社會
    short: 社
  history: {names: 中史, branches: "台灣史, 臺灣史"}
  politics: {names: "公民與社會, 公民科", words: 公民}
  it: {names: "資訊科技, 資訊教育", branches: 程式設計, short: "資訊, 資科"}
  technology: {names: 生活科技, short: "科技, 生科"}
  art: {names: "視覺藝術, 美勞, 藝術與人文, 藝術領域", short: "藝文, 視藝"}
  pe: {names: "健康與體育, 健體, 健康教育, 健教", short: 健}
  other: {names: "閩南語, 客家語, 客語, 台語, 本土語, 本土語言, 本土語文, 綜合活動, 生活課程, 全民國防", short: 生活}

kind:
  slides: 簡報, 投影片
  exam: {names: "段考, 考古題, 定期評量, 定期考, 模擬考, 題目卷, 畢業考, 複習考", words: "評量, 小考, 中卷, 末卷"}
  worksheet: 學習單, 工作紙, 練習單, 習作
  answers: {hints: "解答, 詳解, 答案卷"}
  notes: 重點整理
  teacher_guide: 備課用書, 教學指引
  syllabus: 課程計畫, 教學計畫, 課綱
  video: {hints: 影片}
  audio: {hints: 音檔}

edition:
  康軒版: 康軒版, 康軒
  南一版: 南一版, 南一
  翰林版: 翰林版, 翰林
  龍騰版: 龍騰版, 龍騰
  三民版: {names: 三民版, alone: 三民}
  泰宇版: 泰宇版, 泰宇
  何嘉仁版: 何嘉仁版, 何嘉仁

traps:
  places: 中國七, 中國八, 中國九, 戰國七, 台南一, 臺南一, 湖南一, 河南一, 海南一, 雲南一, 濟南一, 江南一, 翰林院, 社會組, 自然組, 大自然, 自然數, 社會主義
