stage: {primary: 小学, junior: 初中, senior: 高中}
kind: {slides: 课件, lesson_plan: 教案, exam: 试卷}
volume: {上册: 上册, 下册: 下册}
