# Vietnamese: stages, kinds, editions and volumes. zh.yaml explains the lists.
# Write an entry once, with its accents: hoá and hóa, lí and lý, and text without accents match too.

grade:
  0: mẫu giáo, lớp mầm, lớp chồi, lớp lá, nhà trẻ, tiền tiểu học, lớp 3 tuổi, lớp 4 tuổi, lớp 5 tuổi, 3-4 tuổi, 4-5 tuổi, 5-6 tuổi

stage:
  preschool: {names: mầm non, alone: mn}
  primary: {names: "tiểu học, cấp 1, cấp i", hints: "vào 6, vào lớp 6, thi vào lớp 6, tuyển sinh lớp 6", alone: th}
  junior:
    names: thcs, trung học cơ sở, cấp 2, cấp ii
    hints: vào 10, vào lớp 10, thi vào lớp 10, tuyển sinh 10, tuyển sinh lớp 10
  senior:
    names: thpt, trung học phổ thông, cấp 3, cấp iii, ptth, phổ thông trung học, thptqg, tnthpt, thpt quốc gia, tốt nghiệp thpt, thi tốt nghiệp thpt, tn thpt
    hints: thi đại học, thi thử đại học, tuyển sinh đại học, đánh giá năng lực
  higher: {names: "đại học, cao đẳng, sau đại học, cao học", hints: "giáo trình, đại cương, luận văn"}

exam:
  vao_lop_6: vào 6, vào lớp 6, thi vào lớp 6, tuyển sinh lớp 6
  vao_lop_10: vào 10, vào lớp 10, thi vào lớp 10, tuyển sinh 10, tuyển sinh lớp 10
  thpt: thptqg, tnthpt, thpt quốc gia, tốt nghiệp thpt, thi tốt nghiệp thpt, tn thpt, thi đại học, thi thử đại học, tuyển sinh đại học

kind:
  slides:
    names: bài giảng, bài giảng điện tử, giáo án điện tử, giáo án powerpoint, giáo án ppt, bài trình chiếu
    hints: powerpoint, ppt, pptx, slide
  lesson_plan: {names: "giáo án, kế hoạch bài dạy, kế hoạch bài học, khbd, thiết kế bài dạy, g.a", alone: ga}
  study_guide: {names: "đề cương, soạn bài, soạn văn", hints: "tài liệu ôn tập, chuyên đề"}
  exam:
    names: đề thi, đề kiểm tra, đề khảo sát, đề minh họa, đề tham khảo, bài kiểm tra, đề kscl, đề kt, đề ôn thi, thi thử
    hints: kiểm tra, bộ đề, bài thi, đề
  worksheet:
    names: bài tập, phiếu bài tập, phiếu học tập, vở bài tập, sách bài tập, vở thực hành, vbt, sbt, vth, trắc nghiệm, đề ôn tập
  answers:
    names: giải bài tập, giải sbt, giải vbt, giải sgk, giải vở bài tập, giải sách bài tập, hướng dẫn giải, hướng dẫn chấm
    hints: đáp án, lời giải
  notes: {names: "lý thuyết, sơ đồ tư duy, tóm tắt kiến thức, tổng hợp kiến thức", hints: công thức}
  textbook: {names: "sách giáo khoa, giáo trình", hints: sgk}
  teacher_guide: sách giáo viên, sgv
  reflection: sáng kiến kinh nghiệm, skkn
  syllabus: kế hoạch dạy học, kế hoạch giáo dục, phân phối chương trình, ppct
  essay: văn mẫu, bài văn mẫu, dàn ý
  activity: {names: trò chơi, hints: game, short: hoạt động}
  notice: {short: "thông báo, tin tức, tin tức - sự kiện, tin nhà trường"}
  audio: file nghe
  material: {short: "tư liệu, tài liệu, hình ảnh, học liệu"}

edition:
  Kết nối tri thức: {names: "kết nối tri thức, kết nối tri thức với cuộc sống, kntt, sách kết nối", alone: kết nối}
  Chân trời sáng tạo: {names: "chân trời sáng tạo, ctst, sách chân trời", alone: chân trời}
  Cánh diều: {names: "cánh diều, sách cd", alone: cd}
  Cùng học để phát triển năng lực: cùng học để phát triển năng lực
  VNEN: vnen
  Global Success: global success
  Friends Plus: friends plus
  Friends Global: friends global
  Family and Friends: family and friends
  i-Learn Smart Start: i-learn smart start, smart start
  i-Learn Smart World: i-learn smart world, smart world

volume:
  上册: {names: "tập 1, tập một", hints: "học kì 1, học kì i, kì 1, kì i, hk1, hk 1, hki"}
  下册: {names: "tập 2, tập hai", hints: "học kì 2, học kì ii, kì 2, kì ii, hk2, hk 2, hkii"}
  全一册: {hints: cả năm}

traps:
  # Words whose last syllable is short for a subject, as the sinh of học sinh lớp 9 is.
  not_a_subject: >
    học sinh, thí sinh, tuyển sinh, vệ sinh, hy sinh, hi sinh, giáng sinh, phát sinh, nữ sinh, văn hóa, tiêu hóa, hàng hóa,
    chuyển hóa, thống hóa, thanh hóa, đại hóa, cầu hóa, thị hóa, nghiệp hóa, xử lý, quản lý, hợp lý, nguyên lý, đạo lý,
    chân lý, pháp lý, vô lý, thông tin, bản tin, niềm tin, tự tin, công văn, nguyễn văn, lê văn, chu văn, trần văn,
    kế toán, thanh toán, kiểm toán, dự toán, quyết toán, an toàn, toàn bộ, toàn quốc, toàn diện, toàn tập, hoàn toàn,
    toàn cầu, toàn dân, bảo toàn, hình ảnh, điện ảnh,
    di tích lịch sử, thành hình, ghép hình, xếp hình, mô hình, tạo hình, hoạt hình, truyền hình, máy tính cầm tay, máy tính bỏ túi, máy tính casio, vương quốc anh, nước anh, thực địa, lục địa, thuộc địa,
    khoa học viễn tưởng, nhà khoa học, nghiên cứu khoa học, đạo đức nghề nghiệp, người lao động
  not_a_stage: >
    cung cấp, đẳng cấp, nâng cấp, đạo hàm cấp, ma trận cấp, phương trình cấp, đại học sinh,
    đại học sư phạm, đại học quốc gia, nxb đại học
  not_a_volume: luyện tập, ôn tập, học tập, tuyển tập, thực tập, chu kì
  not_a_kind: có đáp án, kèm đáp án, có lời giải, chủ đề, vấn đề, mệnh đề, đề tài, chuyên đề học tập
  not_a_grade: hình khối, số khối, phân lớp
