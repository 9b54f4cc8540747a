"""What is screened. The lists are model-written, in English, and in lower case without accents."""

# Whole words, also with a plural's s or z. Words that are mostly something else (cracker, Negro, Homo) are left out.
SLURS = (
    "nigger nigga niggah nigguh niglet jigaboo darkie coon porchmonkey chink chinky gook zipperhead jap spic wetback "
    "beaner kike yid heeb paki raghead towelhead muzzie wop dago pikey gyppo injun faggot fagot fag faggy dyke "
    "poofter tranny trannie shemale retard retarded libtard fucktard mongoloid spaz"
)
# Found inside longer words too, such as handles and hashtags.
SLUR_STEMS = "nigger nigga faggot wetback towelhead jigaboo porchmonkey heilhitler siegheil gasthejews"

# Players may not send these to each other, though posts may have them.
ABUSE = (
    "cunt twat whore slut skank bitch bitche biatch asshole arsehole dumbass dickhead shithead dipshit wanker "
    "douchebag fuk fck fuq fcuk fvck phuck stfu kys blowjob handjob cumshot jizz dildo porn porno"
)
ABUSE_STEMS = "fuck cocksuck killyourself hangyourself suckmydick suckmycock pieceofshit eatshit"

# Names and idioms that hold one of the words above.
INNOCENT = (
    r"snigger\w*|niggard\w*|van dyke|(?:greg|offa s|devil s) dyke|(?:sonny|spike|lenny) dykes|maine coons?|coon rapids"
    r"|(?:carrie|carleton|chris) coons?|senator coons|chinks? (?:in|of)|spic (?:and |n )?span|doo wop|fetty wop"
    r"|kike (?:hernandez|garcia|sola|barja)|niggaz wit\w* attitudes?"
)

# A post is spam if it has one of these. Each key is a word that its pattern needs, so that most posts skip them all.
SPAM = {
    "followers": r"(?:free|buy|gain|instant|cheap) (?:\w+ )?followers|get (?:more|\w+ new) followers",
    "followback": r"followback",
    "teamfollowback": r"teamfollowback",
    "click": r"click (?:here|the link|this link|below) (?:to|and|for) (?:win|claim|earn|get (?:your )?free|free)",
    "money": r"(?:make|earn) (?:\w+ )?money (?:online|fast|from home)",
    "home": r"(?:earn|make) (?:\w+ ){1,4}(?:day|week|month|hour) (?:working )?from home",
    "free": r"free (?:porn|sex|nudes|xxx|robux|bitcoin|iphone|ipad|gift cards?)|claim your free",
    "viagra": r"(?:buy|cheap|generic|order) viagra",
    "cialis": r"(?:buy|cheap|generic|order) cialis",
    "singles": r"(?:hot|sexy|horny) singles",
    "nudes": r"my nudes",
    "double": r"double your (?:bitcoin|btc|crypto|eth)",
}
