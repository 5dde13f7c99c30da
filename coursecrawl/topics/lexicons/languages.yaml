# An example, written by a language model. Copy it to your home's topics/ folder to change it.
title: Learning languages
categories:
  English as a second language:
    - ESL, EFL, ELT, ESOL, TEFL, TESOL, IELTS, TOEFL, English as a second language, English as a foreign language: 3
    - English language learner, English learner, ELL
    - English: 0.5
  Other languages:
    - foreign language, second language, world language, heritage speaker: 2
    - Spanish, French, German, Deutsch, Italian, Portuguese, Russian, Arabic, Mandarin, Japanese, Korean, sign language
    - multilingual, bilingual, translation
    - Chinese, intercultural: 0.5
  Grammar and words:
    - phrasal verb, present simple, simple present, present continuous, present perfect, past tense: 2
    - grammar, vocabulary, verb, noun, adjective, adverb, preposition, pronoun, tense, idiom, pronunciation, phonetics
    - syntax, sentence, speaking, listening: 0.5
  Teaching:
    - language learning, language teaching, language teacher, language acquisition, applied linguistics, CEFR: 2
    - linguistics, native speaker
    - language, fluency: 0.5
