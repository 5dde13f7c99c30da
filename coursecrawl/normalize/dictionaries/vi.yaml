kind: {lesson_plan: giáo án}
