"""English words that tell a name from an accident, for a project that has yet to learn its own."""


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


FUNCTION_WORDS = _words(
    """a about after again against all also an and any anymore as at because before both but by each either ever for
    from he her here him his how i if in into it its me my no nor not now of off on or our out over she since so some
    than that the their them then there these they this those to today tonight too under until up us we what when where
    which while who why with yes yesterday yet you your"""
)
# What follows a subject.
VERBS = _words(
    """are beat beats began can cant could did didn does doesn gave gets goes got had has have is isn just keeps knows
    left lies loses lost made makes may must needs never played plays ran said says sent should signs spoke still takes
    tells thinks threatens told took tweets wants was wasn went were will wins won would"""
)
EVERYDAY = (
    FUNCTION_WORDS
    | VERBS
    | _words(
        """air am apple back bad band be bears best big bill black blue book boss box boys bulls business call cars
        change check city class close club come cool country court day dear do dream earth face fall family fast fire
        first follow food free friends fun future game get giants girls give go god going good great green happy hard
        head heat hello help hey hi high hit home hope house job join jazz keep kings know last let life light like
        line live lol long look love magic make man march mark meet men mom money more morning most music nation need
        new news next nice night office oh ok old omg one open party pay people play please police post power queen
        read reading real red right rock rt run saints say school see service shell show sky star stars start state
        stop story street summer sun sure take talk target team thank thanks think time times top try turkey two
        union united very visit voice wait wall want war watch water way week welcome well white win wire work world
        wow year young"""
    )
)
TITLES = _words("coach dr gov governor king lady lord mayor mr mrs ms pm pope president prof rep sen senator sir")
UNITS = _words(
    """am bucks cents days degrees dollars euros feet followers games goals hours hrs inches kg km lbs likes miles
    million min mins minutes months mph people percent pm points pounds seconds secs times votes weeks yards years
    yrs"""
)
BEFORE_QUANTITIES = _words(
    """$ £ € + - – / : = age aged almost am around at bus chapter episode exit in just least m nearly no number only
    over page room route size than turned turning turns under"""
)
