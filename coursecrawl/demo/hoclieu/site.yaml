encoding: utf-8
item_path: /tai-lieu/{}
listing_path: /trang/{}
columns: [title, section, date, size, format, summary]
resources:
  - ["Giáo án Toán 3: Bảng nhân 7", Tiểu học, 26/12/2026, "1,2 MB", docx, Học sinh lập bảng nhân bằng thẻ chấm tròn rồi chơi trò tiếp sức.]
  - ["Bài giảng Lớp 3: Chu vi hình chữ nhật", Toán, 19/12/2026, "3,4 MB", pptx, Đo mặt bàn và khung ảnh để tự tìm ra công thức.]
  - [Đề thi học kì 1 Ngữ văn 9, THCS, 14/12/2026, 420 KB, pdf, Gồm phần đọc hiểu và bài nghị luận; có hướng dẫn chấm.]
  - ["Giáo án Địa lí 6: Trái Đất trong hệ Mặt Trời", THCS, 08/12/2026, 860 KB, docx, Dùng quả địa cầu và đèn pin để giải thích ngày và đêm.]
  - ["Bài tập Hóa học 10: Cấu tạo nguyên tử", THPT, 02/12/2026, 250 KB, pdf, Ba mươi câu trắc nghiệm từ dễ đến khó.]
  - ["Tiếng Việt lớp 2: Từ chỉ hoạt động", Tiểu học, 25/11/2026, "2,5 MB", pptx, Nhìn tranh tìm từ rồi đặt câu.]
  - ["Bài giảng Vật lí 11: Dao động điều hòa", THPT, 18/11/2026, "5,1 MB", pptx, Từ con lắc lò xo đến đồ thị li độ.]
  - ["Giáo án Tin học 7: Bảng tính điện tử", THCS, 09/11/2026, 640 KB, docx, Lập bảng chi tiêu của lớp và tính tổng bằng công thức.]
  - ["Phiếu bài tập Toán 5: Số thập phân", Tiểu học, 01/11/2026, 180 KB, pdf, Đọc và so sánh số thập phân qua giá cả ở chợ.]
