# The grammar of statements.py, beside the frames of denials.yaml. The words of one line mean the same.
verbs:
  - [sue|sues|sued|sued|suing, file suit against|files suit against|filed suit against|filed suit against|filing suit against]
  - [fund|funds|funded|funded|funding, finance|finances|financed|financed|financing, bankroll|bankrolls|bankrolled|bankrolled|bankrolling]
  - [invest in|invests in|invested in|invested in|investing in, put money into|puts money into|put money into|put money into|putting money into]
  - [fine|fines|fined|fined|fining, impose a fine on|imposes a fine on|imposed a fine on|imposed a fine on|imposing a fine on]
  - [audit|audits|audited|audited|auditing, check the books of|checks the books of|checked the books of|checked the books of|checking the books of]
  - [advise|advises|advised|advised|advising, counsel|counsels|counselled|counselled|counselling]
  - [sponsor|sponsors|sponsored|sponsored|sponsoring]
  - [insure|insures|insured|insured|insuring, underwrite|underwrites|underwrote|underwritten|underwriting]
  - [lend to|lends to|lent to|lent to|lending to, extend a loan to|extends a loan to|extended a loan to|extended a loan to|extending a loan to]
  - [investigate|investigates|investigated|investigated|investigating, probe|probes|probed|probed|probing, look into|looks into|looked into|looked into|looking into]
  - [defeat|defeats|defeated|defeated|defeating, beat|beats|beat|beaten|beating, triumph over|triumphs over|triumphed over|triumphed over|triumphing over]
  - [criticise|criticises|criticised|criticised|criticising, lash out at|lashes out at|lashed out at|lashed out at|lashing out at, slam|slams|slammed|slammed|slamming]
  - [praise|praises|praised|praised|praising, commend|commends|commended|commended|commending]
  - [visit|visits|visited|visited|visiting, travel to|travels to|travelled to|travelled to|travelling to]
  - [teach|teaches|taught|taught|teaching, tutor|tutors|tutored|tutored|tutoring]
  - [endorse|endorses|endorsed|endorsed|endorsing, come out for|comes out for|came out for|come out for|coming out for]
  - [ban|bans|banned|banned|banning, outlaw|outlaws|outlawed|outlawed|outlawing, prohibit|prohibits|prohibited|prohibited|prohibiting]
  - [approve|approves|approved|approved|approving, sign off on|signs off on|signed off on|signed off on|signing off on, authorise|authorises|authorised|authorised|authorising]
  - [launch|launches|launched|launched|launching, roll out|rolls out|rolled out|rolled out|rolling out]
  - [discover|discovers|discovered|discovered|discovering, first identify|first identifies|first identified|first identified|first identifying]
  - [arrest|arrests|arrested|arrested|arresting, detain|detains|detained|detained|detaining]
  - [invade|invades|invaded|invaded|invading, march into|marches into|marched into|marched into|marching into]
  - [inhibit|inhibits|inhibited|inhibited|inhibiting, block|blocks|blocked|blocked|blocking, suppress|suppresses|suppressed|suppressed|suppressing]
  - [activate|activates|activated|activated|activating, switch on|switches on|switched on|switched on|switching on]
  - [metabolise|metabolises|metabolised|metabolised|metabolising, break down|breaks down|broke down|broken down|breaking down]
  - [infect|infects|infected|infected|infecting]
  - [detect|detects|detected|detected|detecting, pick up|picks up|picked up|picked up|picking up]
  - [phosphorylate|phosphorylates|phosphorylated|phosphorylated|phosphorylating]
  - [outperform|outperforms|outperformed|outperformed|outperforming, do better than|does better than|did better than|done better than|doing better than]
  - [use|uses|used|used|using, make use of|makes use of|made use of|made use of|making use of, rely on|relies on|relied on|relied on|relying on]
  - [cite|cites|cited|cited|citing, refer to|refers to|referred to|referred to|referring to]
  - [absorb|absorbs|absorbed|absorbed|absorbing, soak up|soaks up|soaked up|soaked up|soaking up]
# A verb's act, and who does it.
nouns:
  sue: [lawsuit against, ~]
  fund: [funding of, funder]
  invest in: [investment in, backer]
  audit: [audit of, auditor]
  advise: [advice to, adviser]
  sponsor: [sponsorship of, sponsor]
  insure: [~, insurer]
  lend to: [loan to, creditor]
  investigate: [inquiry into, ~]
  defeat: [victory over, conqueror]
  criticise: [criticism of, critic]
  praise: [praise for, ~]
  visit: [trip to, ~]
  teach: [~, teacher]
  endorse: [endorsement of, ~]
  ban: [ban on, ~]
  approve: [approval of, ~]
  launch: [launch of, ~]
  discover: [discovery of, discoverer]
  arrest: [arrest of, ~]
  invade: [invasion of, invader]
  inhibit: [inhibition of, inhibitor]
  activate: [activation of, activator]
  phosphorylate: [phosphorylation of, ~]
  use: [reliance on, user]
  absorb: [uptake of, absorber]
claims: ["{A} {did} {B}", "{A} {does} {B}", "{B} is {done} by {A}"]
doubted:
  - "{A} may {do} {B}"
  - "{A} might {do} {B} next year"
  - "{A} could {do} {B}, analysts say"
  - "{A} plans to {do} {B}"
  - "{A} hopes to {do} {B}"
  - "{A} wants to {do} {B}"
  - "{A} offered to {do} {B}"
  - "{A} threatened to {do} {B}"
  - "{A} is seeking to {do} {B}"
  - "{A} is considering {doing} {B}"
  - "{A} is in talks about {doing} {B}"
  - "{A} is rumoured to have {done} {B}"
  - "{A} was urged to {do} {B}"
  - "{A} is expected to {do} {B}"
  - "{A} almost {did} {B}"
  - "{A} came close to {doing} {B}"
  - "{A} would have {done} {B}, had there been time"
  - "{B} could soon be {done} by {A}"
  - "if {A} {does} {B}, much will change"
  - "should {A} {do} {B}, {C} would object"
  - "it is unclear whether {A} {did} {B}"
  - "we tested whether {A} {does} {B}"
  - "the aim of this study was to find out if {A} {does} {B}"
  - "further trials must show whether {A} {does} {B}"
  - "{A} and {B} both {did} {C}"
  - "{A} and {B} were both {done} by {C}"
  - "{A} was compared with {B}"
  - "{A}, {B} and {C} were all mentioned in the report"
# Sentences of several names, with the pairs of which the verb holds. It holds of no other. {other} is another verb.
entangled:
  "{A} and {C} {did} {B} and {D} respectively": [AB, CD]
  "{A} and {C} {did} {B} and {D}, respectively": [AB, CD]
  "{B} and {D} were {done} by {A} and {C}, respectively": [AB, CD]
  "{A}, {C} and {E} respectively {did} {B}, {D} and {F}": [AB, CD, EF]
  "{A} {did} {B}, and {C} {D}": [AB, CD]
  "{A} {did} {B}, while {C} {did} {D}": [AB, CD]
  "{B} was {done} by {A}, and {D} by {C}": [AB, CD]
  "{A} {did} {B}, {C} and {D}": [AB, AC, AD]
  "{A} has {done} several others, including {B}, {C}, {D} and {E}": [AB, AC, AD, AE]
  "{A}, {C} and {D} all {did} {B}": [AB, CB, DB]
  "{B} and {C} were both {done} by {A}": [AB, AC]
  "{A} {did} {B}, as did {C}": [AB, CB]
  "like {C}, {A} {does} {B}": [AB, CB]
  "{A} {did} {B}, which {other} {C}": [AB]
  "{A} {did} {B}, which in turn {did} {C}": [AB, BC]
  "{A}, which {other} {C}, {did} {B}": [AB]
  "{A}, which {did} {B}, {other} {C}": [AB]
  "{A} {did} {B} and later {other} {C}": [AB]
  "{A} {other} {C} before {doing} {B}": [AB]
  "after {C} {other} {D}, {A} {did} {B}": [AB]
  "{C} {other} {A}, which had {done} {B}": [AB]
  "{B}, {done} by {A}, {other} {C}": [AB]
  "{C} {other} {B}, which was {done} by {A}": [AB]
  "{A}, a rival of {C}, {did} {B}": [AB]
  "{C}'s rival {A} {did} {B}": [AB]
  "{C}'s neighbour {A} {does} {B}": [AB]
  "{A} {did} {C}'s rival {B}": [AB]
  "{A} {did} {B}, an old friend of {C}": [AB]
  "{C}, whose sister {A} {did} {B}, {other} {D}": [AB]
  "{C} said that {A} had {done} {B}": [AB]
  "{C} told {D} that {A} {did} {B}": [AB]
  "{A} {did} {B} but only {other} {C}": [AB]
  "{A} {did} {B} and plans to {do} {C}": [AB]
  "{A} {did} {B} after {C} failed to": [AB]
  "{A} and {B} {did} each other": [AB, BA]
acts:
  - "{A}'s {act} {B} made headlines"
  - "{A} has completed its {act} {B}"
  - "since its {act} {B}, {A} has been quiet"
  - "the {act} {B} by {A} was widely reported"
  - "{C} welcomed {A}'s {act} {B}"
  - "{A} confirmed the {act} {B}, which it had long kept secret"
doubted_acts:
  - "{A}'s proposed {act} {B} made headlines"
  - "{A}'s planned {act} {B} was called off"
  - "{A} is weighing a possible {act} {B}"
  - "{A} commented on {C}'s {act} {B}"
agents:
  - "{A}, the {agent} of {B}, was not there"
  - "{B}'s {agent}, {A}, is well known"
  - "{B} {agent} {A} was named in the report"
  - "{A} is a major {agent} of {B}"
  - "{B} has {A} as its {agent}"
terms: [
  kinase activity, the receptor, nitric oxide, glutamate, calcium influx, rapamycin, tau protein, interleukin 6, CYP3A4, p53,
  the influenza virus, liver cells, carbon dioxide, graphene, ultraviolet light, the baseline, beam search, dropout, BRCA1,
  the parser, gradient boosting, zinc, dopamine, ketoconazole, mTOR, platelets, sea water, the new sensor, yeast, TNF-alpha,
]
