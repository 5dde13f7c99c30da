# English: stages, kinds and volumes. zh.yaml explains the lists. A plural in -s needs no entry.
# Grades that are written with a number (3rd grade, Year 4, KS2, K-2) are grammar.

grade:
  0:
    names: kindergarten, kindergartener, kindergartner, pre-k, prek, pre-kindergarten, prekindergarten, eyfs, reception class
    hints: kinder, reception
    short: nursery
  2-3: lks2, lower ks2, lower key stage 2
  4-5: uks2, upper ks2, upper key stage 2
  9: {alone: "freshman, freshmen"}
  10: {alone: sophomore}
  11: lower sixth
  12: upper sixth

stage:
  preschool:
    names: preschool, pre-school, preschooler, early years foundation stage
    hints: early years, early childhood, toddler
    short: early learning, pre-primary
  primary:
    names: primary school, elementary school, upper elementary, lower elementary, upper primary, lower primary, grade school
    hints: primary maths, primary science, elementary math, elementary science, elementary students, 11 plus
    short: primary, elementary, primary education
  junior:
    names: middle school, middle schooler, junior high, junior high school, lower secondary, middle grades
    alone: middle, secondary, secondary school
  senior:
    names: high school, high schooler, highschool, senior high, upper secondary, sixth form, 6th form
    hints: gcse, igcse, a level, as level, advanced placement, ib diploma, btec, regents
    alone: secondary, secondary school, high, post-16
  higher:
    names: undergraduate, postgraduate, higher education, higher ed, graduate school, community college, postsecondary
    hints: college algebra, college physics, college students, university students
    short: college, university, graduate, doctoral, phd, upper division, lower division, post-secondary, tertiary

exam:
  gcse: gcse, igcse
  a_level: a level, a-level, as level, as-level
  sat: {names: "sat prep, sat practice, digital sat", words: sat}
  ap: {names: "advanced placement, ap exam, apush", words: ap}

kind:
  slides: {names: "slides, slideshow, slide deck, powerpoint, lecture slides", hints: "presentation, ppt, pptx", alone: lecture}
  lesson_plan:
    names: lesson plan, unit plan, activity plan
    hints: lesson
    alone: unit of study, unit, teaching/learning strategy
  study_guide: {names: "study guide, revision guide, student guide, review guide"}
  exam:
    names: exam, past paper, practice test, unit test, test paper, question paper, mock paper, quiz, quizzes, midterm
    hints: test, assessment, examination
    alone: assessment item, test prep
  worksheet:
    names: worksheet, workbook, problem set, task card, activity sheet, practice problems, work sheet
    hints: homework, assignment, exercise, printable, drill
    alone: practice, drill and practice
  answers: {names: "answer key, mark scheme, worked solutions", alone: "solution, answer"}
  notes:
    names: >
      lecture notes, revision notes, guided notes, class notes, cheat sheet, knowledge organiser,
      knowledge organizer, reference card, reference sheet, fact sheet
    hints: notes, handout
  textbook: {names: "textbook, coursebook, student book, open textbook", alone: "book, ebook, e-book"}
  teacher_guide: >
    teacher's guide, teacher guide, teachers guide, teacher's manual, teacher's book, teacher edition, educator curriculum guide
  syllabus: {names: "syllabus, syllabi, scheme of work, scope and sequence, curriculum map, pacing guide", alone: curriculum}
  essay: model essay, sample essay, model answer
  reading:
    names: reading passage
    alone: reading, article, paper, journal article, preprint, primary source, case study, blog, blog post, text, report
  notice: {short: "school news, announcement, news and events, latest news, newsletter"}
  activity:
    names: escape room, scavenger hunt, webquest, bingo, word search, word searches, crossword
    hints: activity, activities, game, puzzle, riddle
    alone: lab, interactive, simulation, project, experiment, workshop
  course: {names: "full course, online course, mooc", alone: "course, module, tutorial"}
  video: {names: "lecture video, video lecture, video lesson, recorded lesson", hints: video, alone: "webinar, animation"}
  audio: {names: podcast, hints: audio}
  material:
    names: flashcard, flash card, poster, clip art, clipart, anchor chart, word wall, photo card, picture card
    alone: image, diagram, illustration, data set, dataset, template, display, supporting document

volume:
  上册: {hints: "semester 1, first semester, 1st semester", alone: "term 1, vol 1, vol. 1"}
  下册: {hints: "semester 2, second semester, 2nd semester", alone: "term 2, vol 2, vol. 2"}

traps:
  not_a_grade: >
    new year, leap year, light year, fiscal year, financial year, per year, world class, word class, first class, middle class,
    working class, social class, kinder egg, kinder world, be kinder, wedding reception
  not_a_stage: >
    a level 1, a level 2, a level 3, a level 4, a level 5,
    a level of, a level playing field, primary color, primary colour, college and career, electoral college
  not_a_kind: >
    flame test, test tube, line test, music notes, coins and notes, notes and coins, volcanic activity, flips and slides,
    slides and turns, exercise and, test and, test your, test the, fire drill,
    fair test, hypothesis test, t test, taste test, video game, game theory, musical notes, risk assessment
  not_a_subject: >
    science fiction, open science, citizen science, rocket science, science of reading, state of the art, art of,
    martial art, liberal art, word art, pixel art, family history, browser history, search history, musical chairs,
    in english, english version, english channel, english and spanish, spanish and english, in spanish, spanish version,
    in french, chinese new year, chinese zodiac, chinese whispers, french fries, german shepherd, russian doll,
    list comprehension, tv programming, cell division, division of labor, division of labour, in addition, lives matter, subject matter,
    no matter, matter of, that matter, character trait, personality trait, armed forces, motion picture, stop motion,
    film adaptation, power plant, market forces, animal farm, sample space, space race, shape and space, earth day,
    light verse, light brigade
