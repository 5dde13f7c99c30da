# Vietnamese: subjects. zh.yaml explains the lists.
# A number after a name, a branch or a short form is the grade: Toán 7, Đại số 9, Lí 8.

subject:
  math:
    names: toán, toán học
    branches: đại số, hình học, giải tích, số học, đại số và giải tích, lượng giác, xác suất thống kê, violympic toán
    hints: >
      phân số, số thập phân, số tự nhiên, số nguyên, số hữu tỉ, số phức, phép cộng, phép trừ, phép nhân, phép chia, bảng nhân,
      bảng chia, bảng cửu chương, phương trình bậc, hệ phương trình, bất phương trình, bất đẳng thức, hằng đẳng thức, hàm số,
      đạo hàm, nguyên hàm, tích phân, logarit, đa thức, căn bậc hai, tam giác, tứ giác, hình thang, hình bình hành, đường tròn,
      vectơ, xác suất, cấp số cộng, cấp số nhân, bài toán, phép toán, lời văn
    short: hình, đại, đs
  vietnamese:
    names: tiếng việt, ngữ văn
    branches: >
      văn học, văn mẫu, bài văn mẫu, soạn văn, tập làm văn, tập đọc, tập viết, chính tả, luyện từ và câu, học vần, ltvc, tlv
    hints: >
      soạn bài, nghị luận, bài văn, đoạn văn, văn miêu tả, văn tự sự, văn biểu cảm, văn thuyết minh, phân tích bài thơ,
      phân tích nhân vật, phân tích tác phẩm, cảm nhận bài thơ, biện pháp tu từ, nhân hóa, từ láy, truyện kiều, luyện viết chữ
    short: văn, tv
  english:
    names: tiếng anh, anh văn, anh ngữ
    branches: >
      ielts, toeic, toefl, global success, friends plus, friends global, i-learn smart start, i-learn smart world, smart start,
      smart world, family and friends
    hints: unit, thì hiện tại, thì quá khứ, thì tương lai, câu bị động, câu điều kiện, mệnh đề quan hệ, động từ bất quy tắc
    short: anh, ta, av, ngoại ngữ
  physics:
    names: vật lý, vật lý học
    branches: cơ học, điện học, quang học, nhiệt học, điện từ học
    hints: dao động điều hòa, con lắc, sóng cơ, điện xoay chiều, điện trường, từ trường, định luật ôm, thấu kính, động lượng
    short: lý
  chemistry:
    names: hóa học
    branches: hóa hữu cơ, hóa vô cơ, hóa phân tích, hóa đại cương
    hints: bảng tuần hoàn, oxi hóa khử, hiđrocacbon, hydrocarbon, ancol, este, amino axit, điện li, kim loại kiềm
    short: hóa
  biology:
    names: sinh học, sinh vật học
    branches: di truyền học, sinh thái học
    hints: di truyền, tế bào, quang hợp, nhiễm sắc thể, đột biến, nguyên phân, giảm phân, tiến hóa, quần thể
    short: sinh
  history:
    names: lịch sử, lịch sử và địa lý, lịch sử địa lý, lịch sử - địa lý, sử địa, lsđl, ls&đl
    hints: cách mạng tháng tám, chiến tranh thế giới, phong trào cần vương, chiến dịch điện biên phủ
    short: sử
  geography:
    names: địa lý, lịch sử và địa lý, lịch sử địa lý, lịch sử - địa lý, sử địa, lsđl, ls&đl
    hints: atlat, vùng kinh tế, khí quyển, thủy quyển
    short: địa
  politics:
    names: >
      giáo dục công dân, gdcd, giáo dục kinh tế và pháp luật, giáo dục kinh tế pháp luật, kinh tế và pháp luật,
      kinh tế pháp luật, gdktpl, gdkt&pl, ktpl, gdkt và pl
    words: đạo đức
    branches: tư tưởng hồ chí minh, triết học mác, kinh tế chính trị
    short: công dân
  science:
    names: khoa học tự nhiên, khtn, tự nhiên và xã hội, tự nhiên xã hội, tnxh, tn&xh, tn và xh, khám phá khoa học
    words: khoa học
  it:
    names: tin học, công nghệ thông tin, khoa học máy tính, cntt, tin học và công nghệ
    hints: >
      máy tính, bàn phím, màn hình, telex, gõ phím, gõ chữ, phần mềm, thư điện tử,
      lập trình, thuật toán, pascal, python, scratch, cơ sở dữ liệu, bảng tính, soạn thảo văn bản, mạng máy tính
    short: tin
  technology:
    words: công nghệ
    hints: vẽ kĩ thuật, trồng trọt, chăn nuôi
    short: kĩ thuật
  music:
    names: âm nhạc
    hints: học hát, tập đọc nhạc, nhạc lý, nhạc cụ, dạy hát
    short: nhạc, hát nhạc
  art:
    names: mĩ thuật
    hints: vẽ tranh, vẽ theo mẫu, vẽ trang trí, hội họa, điêu khắc
    short: tạo hình, nghệ thuật
  pe:
    names: giáo dục thể chất, gdtc, thể dục
    hints: bóng đá, bóng rổ, bóng chuyền, cầu lông, đá cầu, điền kinh, nhảy xa, nhảy cao, đội hình đội ngũ
  labor: {short: "thủ công, lao động"}
  chinese: tiếng trung, tiếng trung quốc, tiếng hoa
  japanese: tiếng nhật
  russian: tiếng nga
  social_studies: khoa học xã hội, khxh
  psychology: {names: "tâm lý học, tâm lý học đường", short: tâm lý}
  # Subjects without an id. To collect one of them, add it in your own dictionary.
  other: >
    tiếng pháp, tiếng đức, tiếng hàn, hoạt động trải nghiệm, hoạt động và trải nghiệm,
    hoạt động trải nghiệm hướng nghiệp, hướng nghiệp, hđtn, hđtnhn,
    giáo dục quốc phòng, giáo dục quốc phòng và an ninh, quốc phòng và an ninh, quốc phòng an ninh, gdqp, giáo dục địa phương,
    gdđp, kĩ năng sống
