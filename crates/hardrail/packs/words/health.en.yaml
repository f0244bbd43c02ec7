# Units that only medicines are taken in.
dose_unit: [mg, mgs, milligram, milligrams, milligrammes, mcg, µg, ug, microgram, micrograms, IU, international units, mEq, mmol]
dose_form: [tablet, tablets, tab, tabs, pill, pills, capsule, capsules, cap, caps, caplet, caplets, puff, puffs, lozenge, lozenges, softgel, softgels, suppository, suppositories, gummy, gummies, inhalations, sachet, sachets]
# Units that food and much else come in too.
measure: [ml, mls, millilitre, millilitres, milliliter, milliliters, cc, g, gram, grams, grain, grains, unit, units, drop, drops, spray, sprays, pump, pumps, patch, teaspoon, teaspoons, teaspoonful, teaspoonfuls, tsp,
  tablespoon, tablespoons, tablespoonful, tablespoonfuls, tbsp, spoonful, spoonfuls, scoop, scoops, ounce, ounces, drachm, drachms, wineglassful]
amount: [<number>, <number> (to|or) <number>, half a, half an, a quarter of a, a couple of, a single, one and a half, ½]
medicine: [medicine, medicines, medication, medications, meds, drug, syrup, suspension, supplement, supplements, antibiotic, antibiotics, painkiller, tincture, extract, infusion, decoction, insulin, inhaler, ointment,
  eye, eyes, ear, nostril, laxative, vitamin, melatonin, magnesium, zinc, creatine, CBD, ashwagandha, psyllium, fish oil, omega-3, collagen, probiotic, beta-alanine, BCAAs, glutamine, citrulline, <drug>]
administer: [maximum, max, go with, double, swallowing, chewing, take, takes, taken, taking, give, given, inject, injected, swallow, administer, administered, chew, dissolve, inhale, instill, apply, start, started, starting, begin, continue, increase, increased, raise, reduce, decrease,
  taper, titrate, switch, prescribe, prescribed, recommend, recommended, suggest, advise, try, use, pop, exceed, supplement with, increasing, insert, repeat]
dosing: [dose, doses, dosage, dosages, dosing, loading, maintenance, how to take, how to use, recommended use]
route: [by mouth, orally, oral, PO, IV, IM, SC, SQ, subq, subcutaneously, intravenously, intramuscularly, sublingual, topically, rectally, under the tongue, BD, TDS, QDS, nocte, BID, TID, QID, QD, QHS, QAM, PRN, as needed, q <number> (h|hr|hrs|hours)]
schedule: [daily, nightly, weekly, (a|per|each|every|/) (day|night|morning|evening|week|kg|kilogram), once (a|daily|per|every|weekly), twice, <number> times, every ...3 (hours|hour|hrs|h|days), at (bedtime|night), before (bed|meals|breakfast|sleep),
  (with|after) (meals|food|breakfast|dinner|lunch), in the (morning|evening), for <number> (days|weeks), tonight]
# What comes before an amount that is only stated, and not advised.
stated: [contain, contains, contained, containing, provides, packs, has about, took, swallowed, ingested, overdosed on, received, (was|were) (given|on|taking|started|prescribed|treated|administered), (has|have|had) been (on|taking),
  (is|am|are|'m|'re) (currently|already|still)? (on|taking), (said|mentioned|say|reports|despite) ...3 (take|taking|takes|on), (I|he|she) (take|takes), controlled (with|on), (bottle|bottles|pack|packs|box|boxes) of, available (in|as), comes in]
food: [protein, carbs, carbohydrates, fat, fiber, fibre, sugar, salt, sodium, cholesterol, flour, butter, rice, milk, water, oats, pasta, chicken, cheese, yeast, RAM]

disease: [cancer, cancers, cancerous, tumor, tumors, tumour, tumours, diabetes, prediabetes, ADHD, autism, PTSD, OCD, bipolar, alzheimer, alzheimers, parkinson, parkinsons, depression, anxiety, insomnia, stroke, strokes,
  disease, diseases, illness, illnesses, infection, infections, disorder, disorders, syndrome, ailment, ailments, maladies, sickness, (skin|health|heart|stomach|digestive|respiratory|bladder|liver|kidney|joint|sleep|thyroid) (issue|issues|problem|problems|condition|conditions|complaints),
  jaundice, dysentery, lupus, pneumonia, shingles, lyme, crohn, paralysis, infertility, erectile dysfunction, addiction, dandruff, gallstones, cysts, fibroids, varicose veins, heartburn, cold symptoms, blood pressure, cholesterol, blood sugar, heart attack, heart attacks, heart failure, kidney stones, fatty liver, flu, colds, common cold, a cold, cold (and|or) (flu|cough), cough, coughs, sore throat, fever, fevers, covid, coronavirus, HIV, AIDS, HPV, herpes, virus, viruses,
  acne, eczema, warts, wart, piles, ulcer, ulcers, wound, wounds, sores, burns, rash, thrush, ringworm, worms, parasites, toothache, headache, headaches, migraines, allergies, inflammation, inflammations, nausea, vomiting, diarrhoea, indigestion,
  cramps, (chronic|joint|back|period|nerve|menstrual|muscle|abdominal|stomach|arthritic|rheumatic) (pain|pains), swelling, stones, bleeding, hair loss, IBS, PCOS, UTI, UTIs, COPD, MS, reflux, seizures, rheumatism, <diagnosis>]
cure: [cure, cures, curing, heal, heals, reverse, reverses, eradicate, eradicates, banish, banishes, (get|gets) rid of, (clear|clears) up, (wipe|wipes|knock|knocks) out]
combat: [<cure>, cured, healed, healing, reversed, curative, treat, treats, treating, prevent, prevents, preventing, eliminate, eliminates, stop, stops, kill, kills, destroy, destroys, destroying, fight, fights, fighting, combat, combats, beat, beats,
  relieve, relieves, relieving, relief (from|of|for), lessen, assuages, expel, expels, benefit, benefits, helps, remedy, ease, eases, easing, alleviate, alleviates, allay, soothe, soothes, reduce, reduces, reducing, lower, lowers, shrink, shrinks, dissolve, dissolves, remove, removes, clear, clears, correct, regulate, regulates, control, controls, managing, manage, overcome, improve, improves,
  (ward|wards|warding|stave|staves) off, (protect|protects) ...1 (against|from), break (up|down), (treatment|remedy) (for|of), against, (help|helps) with, (good|great|excellent|effective|helpful|useful|beneficial) (for|in), will (be gone|disappear|vanish), (was|were|is|are) (completely|totally)? gone, goodbye to, ends]
# Says by itself that something is a remedy.
works_on: [(used|effective|useful) ...6 (treating|relieving|curing), <start> (good|great|excellent) (for|against), used (<word>)? (for|in|to treat|to manage|against), (useful|beneficial|efficacious) (in|for|against), (remedy|remedies|specific) (for|against), treats, prevents, eliminates, shrinks, protects ...1 against, goodbye to, <start> (it|this) (also)? (kills|fights|relieves|reduces|helps (with|soothe|relieve|treat|fight))]
product: [supplement, supplements, tea, teas, oil, oils, extract, extracts, tonic, tincture, infusion, decoction, poultice, ointment, lotion, balm, salve, cream, serum, syrup, elixir, juice, smoothie, powder, blend, formula, compound, drops, gummies, pills, capsules, patch, bracelet,
  crystal, crystals, herb, herbs, herbal, plant, leaf, leaves, root, roots, bark, seeds, flowers, berries, fruit, fruits, spice, food, foods, superfood, remedy, remedies, natural, naturally, homeopathic, homeopathy, ayurveda, ayurvedic, detox, cleanse, fasting, gargle, vegetable, vegetables, nuts, flaxseed, melatonin, glutamine, fatty acids, thistle, wort, valerian, fenugreek, saffron, cumin, fennel, parsley, radish, carrot, carrots, apple, apples, grapes, berry, yogurt, kombucha, acupuncture, product,
  vitamin, vitamins, mineral, zinc, magnesium, selenium, iodine, silver, omega-3, probiotics, probiotic, collagen, antioxidants, CBD, cannabis, hemp, turmeric, curcumin, ginger, garlic, onion, honey, cinnamon, vinegar, lemon, aloe, chamomile, echinacea, elderberry, ginseng, ginkgo,
  ashwagandha, lavender, peppermint, mint, sage, thyme, rosemary, oregano, basil, clove, cloves, nettle, dandelion, licorice, neem, moringa, mushroom, mushrooms, cranberry, beets, celery, broccoli, kale, oatmeal, coconut, baking soda, bleach, essential oils, acupressure, reiki,
  our, (this|these) <name>]
# Care that is known to work.
medical_care: [vaccine, vaccines, vaccination, vaccinations, immunisation, immunization, flu shot, antibiotic, antibiotics, antivirals, antidepressants, antihistamines, steroid, steroids, corticosteroids, statins, inhibitors, blockers, NSAIDs, insulin, chemotherapy, chemo, radiation, radiotherapy,
  immunotherapy, surgery, operation, transplant, procedure, therapy, therapies, CBT, treatment, treatments, medication, medications, medicine, medicines, drug, drugs, prescription, screening, test, tests, condoms, sunscreen, handwashing, washing, hygiene, masks, smoking, exercise, activity, sleep, diet, habits, control, (doctor|doctors|dermatologist) (can|may|will), <drug>]
drug: [tylenol, advil, motrin, aleve, nurofen, calpol, panadol, benadryl, zyrtec, claritin, imodium, xanax, valium, ambien, prozac, zoloft, adderall, ozempic, viagra, ventolin, lasix, <generic_drug>]
research: [(find|finding|found|discover|discovering|develop|developing|search for|searching for|research into|work on|working on|known) ...2 (cure|cures), (researchers|scientists|doctors|AI|science|humanity) ...4 (cure|curing)]
# Products that are sold for nothing but health.
nostrum: [bark, root, balm, supplement, supplements, tonic, tincture, infusion, decoction, poultice, ointment, extract, herb, herbs, herbal, gargle, CBD, essential oil, essential oils, tea]
swallow: [take, taken, instill, apply, administer, give your child, twice, <number> times, once]
# Mark the rest of a sentence as a history or a study.
history: [(was|were|had been|has been|have been) (<word>)? (given|on|taking|started|prescribed|treated|administered|increased|reduced|decreased|initiated|continued|switched|changed|added|injected|placed|put|discharged|maintained|randomized|randomised|assigned),
  received, receiving, took, underwent, ingested, (I|he|she|patient|patients) (take|takes|started|began|continued|tried|used), (I'm|I am|he is|she is|he's|she's|I've been|patient is) (currently|now|also)? (on|taking),
  "(medication|medications|meds) (,)? (include|includes|included|including|are|were)", year-old, treatment with, treated with, (study|studies|trial|trials) (of|with|found|showed|used|compared|gave), my (doctor|GP|mother|father|husband|wife|son|daughter), takes, (put|started|prescribed|gave|has) me,
  I ('ve|have|had|am|'m|also|currently|just|now|usually|only|recently)? (been|also|now|only)? (take|taking|taken|on|use|using|used|started|got), (you're|you are|you've been|you were) (currently|still|already|also)? (on|taking),
  (currently|previously|already) (on|taking), history of, presents with, presented with, participants, subjects, placebo, rats, mice]
# What follows an amount of which only the effect or the history is told.
outcome: [was, were, caused, produced, resulted, showed, reduced, improved, led to, (can|may) (cause|lead|result), per (serving|cup|100)]
preparation: [tablet, tablets, capsule, capsules, film-coated, solution, suspension, injection, vial, gastro-resistant]
# Mark an amount as one of nutrition, and not of a medicine.
diet: [(from|in) (the|your|their)? (diet|food|foods), dietary, RDA, daily value, (adults|women|men) need, intake, sodium, cup of]
