# English: subjects. zh.yaml explains the lists.
# The topics under science are those of a primary school. In a senior school, they give no subject.

subject:
  math:
    names: math, maths, mathematics, further maths
    branches: >
      algebra, pre-algebra, prealgebra, geometry, calculus, precalculus, pre-calculus, trigonometry, arithmetic, numeracy,
      linear algebra, number theory, college algebra, algebraic, geometrical, mathematical, trigonometric, primary maths,
      elementary math, probability and statistics, statistics and probability
    hints: >
      fraction, decimal, multiplication, subtraction, long division, addition and subtraction, addition facts, times table,
      place value, number bond, number line, number sense, word problem, percentage, ratio and proportion, ratios, integer,
      linear equation, quadratic, simultaneous equation, solving equations, systems of equations, differential equation,
      polynomial, logarithm, exponent, pythagoras, pythagorean, perimeter, probability, multiplying, subtracting,
      prime number, negative number, rational number, order of operations, skip counting, surds, quadrilateral, polygon,
      addition, division facts, counting to, telling time, rounding numbers, equal groups, number pattern, bar graph, line plot,
      2d shape, 3d shape, line of symmetry, lines of symmetry, area of a, mixed number, ten frame, tens and ones, odd and even,
      regrouping, dividing, factors and multiples, coordinate plane, roman numeral, counting money, elapsed time
    alone: statistics, stats, measurement
  english:
    names: english language arts, language arts, ela, english/language arts, english literature, english language, esl, efl, esol
    words: english
    branches: phonics, reading comprehension, reading comp, creative writing, spag, guided reading, reading passage, ielts, toefl, american literature
    hints: >
      grammar, spelling, punctuation, poetry, sight word, parts of speech, phonemic awareness, phonological awareness, cvc word,
      figurative language, persuasive writing, narrative writing, opinion writing, descriptive writing, essay writing,
      writing prompt, handwriting, novel study, close reading, main idea, fronted adverbial, apostrophe, homophone, synonym,
      shakespeare, macbeth, romeo and juliet, literary, context clue, reading skill, reading fluency,
      comprehension, reading strategies, reading response, noun, pronoun, verb, adjective, adverb, preposition, antonym,
      prefixes, suffixes, rhyming, syllable, vowel, consonant, simile, metaphor, past tense, author's purpose
    short: reading, writing, literacy, literature
  physics:
    names: physics, college physics
    branches: quantum mechanics, classical mechanics, electromagnetism, thermodynamics, kinematics, astrophysics, special relativity
  chemistry:
    names: chemistry
    branches: stoichiometry, electrochemistry, thermochemistry
    short: chem
  biology:
    names: biology, biological science, living environment
    branches: life science, genetics, microbiology, botany, zoology, biochemistry, anatomy and physiology
    short: bio, ecology, anatomy
  science:
    names: >
      earth science, earth and space science, physical science, environmental science, combined science, general science,
      natural science, primary science, elementary science, space science
    words: science
    branches: ngss, scientific method, working scientifically, astronomy, geology
    hints: >
      life cycle, habitat, ecosystem, food chain, food web, living thing, organism, adaptation, inherited trait, trait,
      pollination, pollinator, germination, seed dispersal, photosynthesis, plant, fossil, decomposer, predator, camouflage,
      hibernation, vertebrate, invertebrate, mammal, human body, five senses, skeleton, digestive system, circulatory system,
      animal behavior, animal behaviour, survival, weather, water cycle, erosion, weathering, rock cycle, rocks and minerals,
      rocks and soil, earth's surface, solar system, moon phase, phases of the moon, planet, constellation, sunlight,
      natural resource, natural hazard, states of matter, properties of matter, matter, solids and liquids, evaporation,
      condensation, mixture, dissolving, everyday materials, forces, force and motion, motion, pushes and pulls, push and pull,
      friction, gravity, magnet, magnetic, magnetism, simple machine, electricity, electric circuit, energy, light and shadow,
      light and sound, sound wave, vibration, sink or float, engineering design,
      how animals, why animals, animal group, insect, seed, beak, parts of a flower, roots and stems, soil, sky, space, earth, human impact, pollution,
      light, sounds travel, heat, wind, water filter, water quality, melting, freezing, chemical reaction, egg drop
  history:
    names: world history, us history, u.s. history, american history, european history, ancient history, modern history, apush
    words: history
    hints: >
      civil war, english civil war, english reformation, american revolution, french revolution, russian revolution,
      industrial revolution, cold war, ancient egypt, ancient rome, ancient greece, roman empire, british empire, middle ages,
      norman conquest, tudors, anglo-saxons, stone age, great depression, holocaust, great fire of london
  geography:
    names: geography
    branches: geographical, map skills
    hints: latitude and longitude, urbanisation, urbanization, continents and oceans
  politics:
    names: civics, political science, civics and government, government and politics, us government, american government
    words: citizenship
    hints: branches of government, bill of rights
    short: politics, government
  social_studies: {names: "social studies, social science", short: hass}
  it:
    names: computer science, computing, information technology, ict, informatics, information and communication technology
    branches: programming, coding, data science, digital literacy, digital citizenship, computational thinking
    hints: >
      python, javascript, html, micro:bit, cybersecurity, cyber security, spreadsheet, database, computer network,
      computer system, machine learning, e-safety, keyboarding
    short: computer
    alone: it, cs
  music:
    words: music
    branches: music theory, musical
    hints: choir, orchestra, ukulele, treble clef, solfege, songwriting
  art:
    names: visual art, art and design, art history, studio art, media art
    words: art
    branches: printmaking, sculpture, ceramics
    hints: watercolor, watercolour, still life, impressionism, cubism, color wheel, colour wheel
    short: arts, fine art, painting, drawing
  pe:
    names: physical education, health and physical education, health education, phys ed, p.e
    words: pe
    branches: physical training, gymnastics, athletics
    hints: physical activity, physical fitness, invasion game, netball, dodgeball, volleyball, badminton, rounders
    short: gym
    alone: health, fitness, sport
  technology:
    names: design and technology, design technology, d&t, technology education, food technology
    branches: resistant materials, woodworking, product design
    short: technology, dt, engineering
  labor: {alone: "labor, labour, labour education"}
  psychology: {names: psychology, hints: psychological, short: mental health}
  chinese: {names: "mandarin, chinese language, mandarin chinese", short: chinese}
  japanese: {names: japanese language, hints: "hiragana, katakana, kanji", short: japanese}
  russian: {names: russian language, short: russian}
  vietnamese: {names: vietnamese language, short: vietnamese}
  # Subjects without an id. To collect one of them, add it in your own dictionary.
  other:
    names: >
      economics, religious education, religious studies, world language, foreign language, modern foreign language, mfl, pshe,
      business studies, media studies, sociology, philosophy, library media, applied science, information science,
      performing art, arts and humanities, consumer science, health science, cognitive science
    short: french, spanish, german, latin, italian, drama, dance, business
