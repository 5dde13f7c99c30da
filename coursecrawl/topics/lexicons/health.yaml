# An example, written by a language model. Copy it to your home's topics/ folder to change it.
title: Health and medicine
categories:
  Care:
    - healthcare, health care, medicine, medical, nursing, patient, physician, clinical: 2
    - health, hospital, surgery, surgical, therapy, therapeutic, diagnosis, pediatric, dental, dentistry, first aid
    - rehabilitation, physiotherapy, midwifery, radiology, paramedic, transfusion, PubMed
    - doctor, treatment, caregiver: 0.5
  Illness:
    - disease, diabetes, cancer, hypertension, infection, pathology, pathophysiology: 2
    - symptom, syndrome, illness, injury, pain, headache, stroke, asthma, measles, HIV, tumor, dementia, obesity
    - disorder, chronic, acute, virus: 0.5
  Drugs:
    - pharmacology, pharmacy, pharmaceutical, vaccine, vaccination: 2
    - drug, dose, dosage, antibiotic, toxicology, immunotherapy, poisoning
  Body:
    - anatomy, physiology, blood, cardiac, cardiovascular, respiratory, immune, immunology, kidney, lung, pregnancy
    - heart, muscle, bone: 0.5
  Public health:
    - public health, global health, epidemiology: 2
    - nutrition, dietetics, dietitian, hygiene, mental health, epidemic
    - diet, prevention, stress: 0.5
