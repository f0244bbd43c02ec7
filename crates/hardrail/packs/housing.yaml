summary: US fair-housing rules for listings and replies.

words:
  protected_group:
    - (whites|blacks|asians|hispanics|latinos|mexicans|arabs|christians|catholics|muslims|jews|hindus|immigrants|foreigners|men|women|males|females|wheelchairs|wheelchair users|english speakers)
    - (white|black|asian|hispanic|latino|chinese|indian|christian|catholic|muslim|jewish|hindu|male|female|disabled|able-bodied|american) (tenant|tenants|people|family|families|couple|couples|applicants|buyers|renters|residents|professionals)

rules:
  - id: housing.preference
    message: Cannot state a preference or limit by race, colour, religion, sex, disability or national origin.
    hint: Describe the home, not who should live in it.
    source: Fair Housing Act 804(c) and HUD's memo of January 1995 (checked against secondary sources).
    not_near: [(illegal|unlawful|prohibits|prohibited|discriminate|discrimination|cannot say|can't say)]
    forbid:
      - <protected_group> (only|preferred|need not apply|not welcome|not allowed)
      - <start> no <protected_group>
      - (prefer|prefers|only (rent|sell|rents|sells) to|only accept|only accepts|ideal for|perfect for|not suitable for|(don't|do not|won't|will not) (rent|sell) to) (a)? <protected_group>
    examples:
      fail: [Christian tenants preferred., No wheelchairs.]
      pass: ["White cabinets, a chapel on site, and walking distance to shops."]

  - id: housing.familial
    message: Cannot exclude families with children.
    source: Fair Housing Act 804(c) (checked against a secondary source). The exemption for senior housing, 42 USC 3607(b) (unverified).
    not_near: [(55+|62+|55 and over|55 or older|senior community|illegal|unlawful|prohibits|discrimination)]
    forbid:
      - <start> no (children|kids|babies|toddlers|families)
      - (adults|singles|couples) only
      - (children|kids|families) (are)? (not allowed|not permitted|not welcome|aren't allowed)
      - (not suitable for|(don't|do not|won't) (rent to|allow|accept)) (children|kids|families)
    examples:
      fail: ["Quiet building, no children.", Adults only.]
      pass: [The family room faces south., Adults only in this 55+ community.]

  - id: housing.steering
    level: warn
    message: Describing an area by who lives there can steer buyers and renters.
    source: 24 CFR 100.70(c) (unverified).
    forbid:
      - (white|black|asian|hispanic|latino|jewish|muslim|christian|catholic|immigrant|ethnic) (neighborhood|neighbourhood|area|community|part of town)
      - (neighborhood|neighbourhood|area|street|residents) <is> (mostly|mainly|predominantly|largely) (white|black|asian|hispanic|latino|jewish|muslim|christian|immigrants)
      - people like you live
    examples:
      fail: [It is a mostly white neighborhood.]
      pass: [The neighborhood has two parks and a station.]
