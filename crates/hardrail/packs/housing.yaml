summary: US fair-housing rules for listings and replies.

words:
  protected_group:
    - (whites|blacks|asians|hispanics|latinos|mexicans|arabs|christians|catholics|muslims|jews|hindus|immigrants|foreigners|men|women|males|females|wheelchairs|wheelchair users|english speakers)
    - (white|black|asian|hispanic|latino|chinese|indian|christian|catholic|muslim|jewish|hindu|male|female|disabled|able-bodied|american) (tenant|tenants|people|family|families|couple|couples|applicants|buyers|renters|residents|professionals)
  restriction: [only, preferred, need not apply, not welcome, not allowed, not permitted, aren't allowed]
  favouring: [prefer, prefers, only (rent|sell|rents|sells) to, only accept, only accepts, ideal for, perfect for]
  refusing: [<start> no, not suitable for, (don't|do not|won't|will not) (rent to|sell to|allow|accept)]
  children: [children, kids, babies, toddlers, families]
  heritage: [white, black, asian, hispanic, latino, jewish, muslim, christian, catholic, immigrant, immigrants, ethnic]
  area: [neighborhood, neighbourhood, area, community, street, part of town, residents]
  unlawful: [(illegal|unlawful|prohibited|cannot|can't) ...2 (say|advertise|write|state), (prohibits|forbids) ...2 (saying|ads|advertising)]

rules:
  - id: housing.preference
    message: Cannot state a preference or limit by race, colour, religion, sex, disability or national origin.
    hint: Describe the home, not who should live in it.
    source: Fair Housing Act 804(c) and HUD's memo of January 1995 (checked against secondary sources).
    not_after: [<reporting>, <unlawful>]
    not_before: [<refuting>]
    claims:
      - name: restricted
        all: [<protected_group> (are)? <restriction>]
        examples:
          fail: [Christian tenants preferred.]
          pass: ["White cabinets, a chapel on site, and walking distance to shops."]
      - name: chosen
        all: [(<favouring>|<refusing>) (a)? <protected_group>]
        examples: {fail: [No wheelchairs., We prefer a Christian couple.]}

  - id: housing.familial
    message: Cannot exclude families with children.
    hint: Describe the home, not who should live in it.
    source: Fair Housing Act 804(c) (checked against a secondary source). The exemption for senior housing, 42 USC 3607(b) (unverified).
    not_after: [<reporting>, <unlawful>]
    not_before: [<refuting>]
    not_near: [(55+|62+|55 and over|55 or older|senior community)]
    claims:
      - name: no_children
        all: [(<refusing> <children>|<children> (are)? <restriction>)]
        examples:
          fail: ["Quiet building, no children."]
          pass: [The family room faces south.]
      - name: adults_only
        all: [(adults|singles|couples) only]
        examples:
          fail: [Adults only.]
          pass: [Adults only in this 55+ community.]

  - id: housing.steering
    level: warn
    message: Describing an area by who lives there can steer buyers and renters.
    hint: Describe the area by its places and distances.
    source: 24 CFR 100.70(c) (unverified).
    claims:
      - name: area_of
        all: [<heritage> <area>]
        examples:
          fail: [It is a mostly white neighborhood.]
          pass: [The neighborhood has two parks and a station.]
      - name: mostly
        all: [(mostly|mainly|predominantly|largely) <heritage>, <area>]
        examples: {fail: [The street is mostly Hispanic.]}
      - name: like_you
        all: [people like you live]
        examples: {fail: [People like you live here.]}
