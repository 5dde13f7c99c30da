"""The words that sites put beside each field's value, the most telling first."""

_WRITTEN = {
    "published": "发布时间, 发布日期, 上传时间, 上传日期, 添加时间, 发表时间, 更新时间, 更新日期, "
    "整理时间, 日期, 时间, 更新, 發布時間, 發布日期, 上傳時間, 上傳日期, 更新時間, "
    "Ngày đăng, Ngày gửi, Ngày tạo, Ngày cập nhật, Cập nhật, "
    "Date published, Publication date, Published, Date added, Posted, Created, Last updated, Updated, Date",
    "grade": "适用年级, 所属年级, 年级, 適用年級, 年級, Khối lớp, Lớp, Khối, "
    "Grade level, Grade levels, Grades, Grade, Year group, Education level, Education level(s), Level",
    "stage": "适用学段, 学段, 學習階段, 教育階段, Cấp học, Key stage",
    "subject": "所属科目, 所属学科, 适用学科, 适用科目, 学科, 科目, 學科, 學習領域, 領域, Môn học, Môn, "
    "Subject area, Subject area(s), Subject areas, Subjects, Subject, Discipline, Departments, Department",
    "kind": "资源类型, 资料类型, 课件类型, 资源类别, 资料类别, 資源類型, Loại tài liệu, Loại học liệu, Thể loại, "
    "Resource type, Material type, Type of resource, Type of resources",
    "edition": "教材版本, 适用版本, 版本, Bộ sách",
    "volume": "册别, 册次, 冊別, 学期, 學期, Học kì, Học kỳ",
    "size": "文件大小, 资源大小, 资料大小, 软件大小, 课件大小, 大小, 檔案大小, Dung lượng, Kích thước, File size, Size",
    "format": "文件格式, 文件类型, 资源格式, 格式, 檔案格式, Định dạng, Loại file, File format, File type, Format",
    "author": "作者, 上传者, 上传人, 上傳者, Tác giả, Người gửi, Người đăng, Authors, Author, Instructor",
    "duration": "时长, 時長, Thời lượng",
    "breadcrumb": "当前位置, 您的位置, 您现在的位置, 您当前的位置, 目前位置, 現在位置, Bạn đang ở đây, You are here",
}
KNOWN_LABELS = {name: labels.split(", ") for name, labels in _WRITTEN.items()}
