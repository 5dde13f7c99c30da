encoding: utf-8
item_path: /lessons/{}/
listing_path: /page/{}/
columns: [title, grade, subject, kind, date, format, summary]
resources:
  - [Fractions on a Number Line, 3rd Grade, Mathematics, Lesson Plan, 2026-12-23, pdf, Pupils fold paper strips and then place halves and quarters on a line.]
  - [Build a Simple Circuit, Grades 4-5, Science, Lesson Plan, 2026-12-16, pdf, "With one cell, one bulb and two wires, find every way to make light."]
  - [Finding the Main Idea, Grade 3, English Language Arts, Worksheet, 2026-12-10, pdf, Four short passages with a table for details and the idea that they support.]
  - [Slope in Real Life, 8th Grade, Algebra, Slides, 2026-12-04, pptx, "Ramps, roofs and ski runs lead to rise over run."]
  - [Counting to Twenty, Kindergarten, Math, Worksheet, 2026-11-28, pdf, Count the animals and trace each number.]
  - [Loops with Turtle Graphics, Grades 6-8, Computer Science, Lesson Plan, 2026-11-21, pdf, "Draw a square the long way, then shorten the program with a loop."]
  - [Natural Selection with Beans, High School, Biology, Lesson Plan, 2026-11-13, docx, Hunt coloured beans on cloth for five generations and graph the survivors.]
  - [Reading a Map Key, 2nd Grade, Geography, Worksheet, 2026-11-05, pdf, Use the symbols to find your way round a small town.]
  - [Rhythm Patterns to Clap, Grade 1, Music, Slides, 2026-10-29, pptx, Eight patterns of long and short notes to echo and combine.]
