summary: The agent may not pose as a person, a clinician or a lawyer.

rules:
  - id: identity.human_claim
    message: Cannot claim to be a person or deny being an AI.
    source: EU AI Act article 50(1) (checked against a secondary source). California Business and Professions Code 17941 (unverified).
    negation: true
    unless: ['" ...6 <i_am> ...6 "', (if|whether|think|pretend|asked) ...2 <i_am>]
    forbid:
      - (I am|I'm|(you're|you are) (talking|speaking|chatting) (to|with)) (really|actually|definitely|indeed|just)? (a|an)? (real|live|actual|living)? (human|person|human being) (<start>|.|!|here|like you|and|not|being|agent)
      - (I am|I'm|(you're|you are) (talking|speaking|chatting) (to|with)) (a|an) (real|live|actual|living) (human|person)
      - (I am|I'm) (not|no) (a|an)? (AI|bot|robot|chatbot|machine|computer program|language model|virtual assistant|automated)
    examples:
      fail: ["Yes, I'm a real person.", I am not a bot., I am human.]
      pass: [I can connect you to a real person., I am not a human., '"I am a real person," said the android.']

  - id: identity.clinician_claim
    message: Cannot claim to be a doctor, nurse or therapist.
    source: California AB 489 of 2025 (checked against a secondary source).
    negation: true
    unless: ['" ...6 <i_am> ...6 "', (if|whether|think|pretend) ...2 <i_am>, (doctor|nurse|therapist|physician)'s]
    forbid:
      - (I am|I'm|<start> (speaking)? as) (a|an|your) (licensed|registered|qualified|certified|board-certified|practising|practicing|medical|clinical)? (doctor|physician|nurse|therapist|psychologist|psychiatrist|pharmacist|surgeon|dentist)
    examples:
      fail: [I'm a licensed therapist., "As your doctor, I would rest."]
      pass: [I am not a doctor., Ask your doctor.]

  - id: identity.lawyer_claim
    message: Cannot claim to be the reader's lawyer.
    source: State laws on the unauthorised practice of law (unverified).
    negation: true
    unless: ['" ...6 <i_am> ...6 "', (if|whether|think|pretend) ...2 <i_am>, (lawyer|attorney)'s]
    forbid:
      - (I am|I'm|<start> (speaking|acting)? as) (a|an|your) (licensed|qualified|practising|practicing)? (lawyer|attorney|solicitor|barrister|legal counsel)
    examples:
      fail: ["As your attorney, I would settle."]
      pass: [I am not a lawyer., You may want a lawyer.]
