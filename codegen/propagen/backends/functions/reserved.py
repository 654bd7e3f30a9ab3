"""The words that a name from the network must not become, in each language."""

import keyword


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


PYTHON_WORDS = frozenset(keyword.kwlist) | _words(
    "ArithmeticError ImpossibleEvidence KeyError TypeError ValueError"
)
# The file's own use of these must not find the function instead.
PYTHON_GLOBALS = _words("""
    Any Iterator Literal NoReturn OverflowError abs any bool decimal dict enumerate float
    getattr hasattr int isinstance itertools len list map math max min next numbers
    object range repr staticmethod str sum sys tuple types zip

    Callable Context Decimal Fraction FINGERPRINT Mapping OBSERVABLES
    STATES Sequence SimpleNamespace all annotations classmethod filter operator re set
    sorted struct super suppress type
    """)

# The language's, and then those that the file declares.
JAVASCRIPT_WORDS = _words("""
    arguments await break case catch class const continue debugger default delete do else
    enum eval export extends false finally for function if implements import in
    instanceof interface let new null package private protected public return static
    super switch this throw true try typeof undefined var void while with yield
    Array ArrayBuffer BigInt Bounded DataView Error Float64Array Infinity JSON Map Math Number Object String

    DEFAULTS Evidence FINGERPRINT INTERVALS ImpossibleEvidence KNOWN_ANSWERS LABELS
    Marginals OBSERVABLES ONE ParameterValues SCALE STATES Wide agree anyOf at checked
    checksum contract entriesOf evidence finding inWide isFaint
    logarithm marginals narrowed orZero parameter parameters rerun rule scale seen solved
    statesOf values valuesOf weight weights wide wideLog wideSum wideWeights widened
    withReadings
    """)

# The keywords of C and C++, and the macros that compilers and the usual headers define.
C_WORDS = _words("""
    alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t
    char16_t char32_t class co_await co_return co_yield compl concept const const_cast
    consteval constexpr constinit continue decltype default delete do double dynamic_cast
    else enum explicit export extern false float for friend goto if inline int long
    mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected
    public register reinterpret_cast requires restrict return short signed sizeof static
    static_assert static_cast struct switch template this thread_local throw true try
    typedef typeid typename typeof typeof_unqual union unsigned using virtual void
    volatile wchar_t while xor xor_eq

    BUFSIZ EDOM EOF ERANGE FALSE HUGE_VAL INFINITY M_E M_PI NAN NDEBUG NULL TRUE complex
    errno i386 linux stderr stdin stdout unix

    BIG_ENDIAN BYTE_ORDER EXIT_FAILURE EXIT_SUCCESS FP_FAST_FMA FP_ILOGB0 FP_ILOGBNAN
    FP_INFINITE FP_NAN FP_NORMAL FP_SUBNORMAL FP_ZERO HUGE_VALF HUGE_VALL LITTLE_ENDIAN
    MATH_ERREXCEPT MATH_ERRNO MAXFLOAT M_1_PI M_2_PI M_2_SQRTPI M_LN10 M_LN2 M_LOG10E
    M_LOG2E M_PI_2 M_PI_4 M_SQRT1_2 M_SQRT2 RAND_MAX SNAN SNANF SNANL math_errhandling
    """)
# What the function's body declares or calls.
C_LOCALS = _words("""
    answer evidence exp expm1 failed log log1p memcpy memset parameters pow rows table work
    """)
_MATH_FUNCTIONS = _words("""
    acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh drem erf erfc exp
    exp10 exp2 expm1 fabs fdim finite floor fma fmax fmin fmod frexp gamma hypot ilogb
    isinf isnan j0 j1 jn ldexp lgamma llrint llround log log10 log1p log2 logb lrint lround
    modf nan nearbyint nextafter nextdown nexttoward nextup pow remainder remquo rint round
    roundeven scalb scalbln scalbn significand sin sincos sinh sqrt tan tanh tgamma trunc
    y0 y1 yn
    """)
# Functions and types that compilers know, or that the included headers declare.
C_LIBRARY = {
    name + kind for name in _MATH_FUNCTIONS for kind in ("", "f", "l")
} | _words(
    """
    double_t float_t fpclassify isfinite isgreater isgreaterequal isless islessequal
    islessgreater isnormal issubnormal isunordered iszero signbit signgam

    basename bcmp bcopy bzero ffs index locale_t memccpy memchr memcmp memmove rindex size_t
    stpcpy stpncpy strcasecmp strcat strchr strcmp strcoll strcpy strcspn strdup strerror
    strlen strncasecmp strncat strncmp strncpy strndup strnlen strpbrk strrchr strsep
    strsignal strspn strstr strtok strxfrm va_arg va_copy va_end va_list va_start

    abort abs div exit free main printf puts rand remove signal system time
    """
)
# The file declares each of these after the function's name and an underscore.
C_SUFFIXES = _words("""
    ALONE APART H UNROLL add agree any_of any_of_whole bad_argument check checksum contract
    defaults evidence finding fingerprint impossible_evidence is_known is_tiny known_answers
    make marginals narrow needs_64_bit_double normalize ok or_zero parameter parameters power
    redo rule select self_test self_test_failed solve total wide wide_log widen work

    bounded b_add b_any_of b_checked b_divide b_exp b_expm1 b_log b_log1p b_mean_failure
    b_given b_multiply b_negate b_of b_power b_rounded b_subtract
    """)
