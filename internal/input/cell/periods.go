package cell

import (
	"strings"
	"time"
)

// A period is a part of the day, by the first of the twelve hours that a clock may show beside its name.
type period int

const (
	morning   period = 24 // midnight, since 0 is no period
	midday    period = 10
	afternoon period = 12
	evening   period = 15
	night     period = 18
)

// clock reads an hour as it is written beside the period, or beside none for 0.
func (p period) clock(hour int) time.Duration {
	if first := int(p); p != 0 && hour <= 12 {
		hour = (first + (hour+24-first)%12) % 24
	}
	return time.Duration(hour) * time.Hour
}

// findPeriod returns the longest run of words that names a period.
func findPeriod(words []string) (p period, start, end int) {
	for length := len(words); length > 0; length-- {
		for start = 0; start+length <= len(words); start++ {
			if p = periods[strings.Join(words[start:start+length], "-")]; p != 0 {
				return p, start, start + length
			}
		}
	}
	return 0, 0, 0
}

// periods has the names that phones give, which are those of Unicode's locale data (CLDR). They are
// spelled as plain gives them, with a hyphen for whatever parts their words.
var periods = index(map[string]period{
	"aamulla aamup alfajiri am ap asubuhi að-morgni da-mañá die-oggend dimineața dop dopol du-mat":                         morning,
	"e-mëngjesit e-paradites ekuseni entathakusa ertalab f-h fm form goizald goizeko hajnal hommikul":                      morning,
	"madaling-araw madrugada manhã matin matinada mattina matí mañana morg morgens morning no-rīta ochtends":               morning,
	"om-formiddagen om-morgenen p-d pagi pg priekšp priešpiet przed-południem på-förm på-morg r-n":                         morning,
	"rano reggel rytas ráno sa sabah sf sáng sübh səhər to ujutro umaga vm vorm vormittags wd y-bore zjut öö öğleden-önce": morning,
	"πμ πρωί дп наутро претпл претпладне ранку сутринта таңғы утра ујутру":                                                 morning,
	"առավոտյան पहाट पहाटे पूर्वाह्न बिहान सकाळ सकाळी सुबह ভোর সকাল ਸਵੇਰੇ સવારે அதிகாலை காலை முற்பகல் ఉదయం":                 morning,
	"ಪೂರ್ವಾಹ್ನ ಬೆಳಗ್ಗೆ പുലർച്ചെ രാവിലെ උදේ පාන්දර පෙ-ව මැදියමට-පසු ในตอนเช้า ກ່ອນທ່ຽງ ຕອນເຊົ້າ နံနက် დილ ጥዋት":              morning,
	"នៅពេលព្រឹក 上午 凌晨 午前 早上 朝 清晨 새벽 아침 오전":                                                                                 morning,
	"בוקר לפנהצ לפנות-בוקר بامداد ص صباحًا صبح فجرًا قبلازظهر قظ":                                                          morning,
	"abends afternoon akşam akşamüstü arrats avonds axşamüstü ch chiều die-middag după-amiaza e-h e-pasdites em este":      afternoon,
	"etterm evening gündüz hapon i-n iltap iluntz ip jioni m-d mchana middags midi nachm nachmittags navečer nm ntambama":  afternoon,
	"odp om-eftermiddagen petang pm po-południu pomeriggio pop popiet popietė popodne popol poslijepodne ptg pärastlõunal": afternoon,
	"på-efterm pēcp pēcpusd sera soir sore síðdegis tarda tarde tk tối vespre wb wieczorem y-prynhawn ym ös öğleden-sonra": afternoon,
	"απόγ μεσημ μμ вечера дня кешкі по-подне попл попладне пп следобед түстен-кейінгі увече":                               afternoon,
	"ցերեկը अपरान्ह अपराह्न दुपार शाम संध्याकाळ संध्याकाळी साँझ सायंकाळी বিকাল সন্ধ্যা ਦੁਪਹਿਰੇ ਸ਼ਾਮੀਂ સાંજે அந்தி-மாலை":    afternoon,
	"பிற்பகல் மாலை సాయంత్రం ಅಪರಾಹ್ನ ಮಧ್ಯಾಹ್ನ ಸಂಜೆ ഉച്ചതിരിഞ്ഞ് വൈകുന്നേരം സന്ധ്യ ප-ව හවස ค่ํา บ่าย ในตอนเย็น ຕອນບ່າຍ":      afternoon,
	"ຕອນແລງ ຫຼັງທ່ຽງ ညနေ နေ့လယ် ნაშუადღ საღ ከሰዓት នៅពេលរសៀល នៅពេលល្ងាច 下午 傍晚 午後 夕方 오후 저녁":                                   afternoon,
	"אחהצ אחר-הצהריים צהריים بظ بعد-الظهر بعدازظهر دوپہر سہ-پہر شام عصر م مساءً":                                           afternoon,
	"adhuhuri amiază canol-dydd do-mediodía dél e-mesditës eguerd emini günorta hádegi keskip keskpäeval kunduzi mediodía": midday,
	"meio-dia mezzogiorno migdia mittags napol noon opold perpiet podne pol pusd siang tanghali tanghaling-tapat tengah":   midday,
	"tr trưa tush-payti w-południe öğle": midday,
	"на-обяд напладне подне полд түскі":  midday,
	"կեսօր दुपारी दोपहर मध्यान्ह দুপুর બપોરે நண்பகல் மதியம் మధ్యాహ్నం ഉച്ച ഉച്ചയ്ക്ക് දවල් මධ්යාහ්නය เที่ยง ในตอนบ่าย": midday,
	"ຕອນທ່ຽງ မွန်းတည့် შუადღ ቀትር ថ្ងៃត្រង់ 中午 昼 正午 정오":                                                                 midday,
	"ظهر ظهرًا": midday,
	"axşam að-kvöldi die-aand e-mbrëmjes ebusuku gaueko gece hatinggabi illalla kechasi kechqurun kveld malam midnight": night,
	"nachts naktī night nit noaptea noche noite notte noću nuit om-aftenen po-noći ponoči på-kvällen seara usiku v-n":   night,
	"v-noci vakaras vakarā več večer w-nocy yr-hwyr yöllä zveč éjjel õhtul öösel đêm":                                   night,
	"βράδυ вечерта вечора навечер ночи ноћу през-нощта түнгі":                                                           night,
	"երեկոյան बेलुकी रात रात्र रात्री রাত্রি ਰਾਤੀਂ રાત્રે இரவு రాత్రి ರಾತ್ರಿ രാത്രി රෑ กลางคืน ກາງຄືນ ည ღამ በምሽት នៅពេលយប់": night,
	"午夜 半夜 夜 夜中 晚上 밤": night,
	"לילה ערב رات شب": night,
	"die-nag e-natës gecə naktis natt om-natten på-natten að-nóttu ноќе ночі գիշերը በሌሊት": night,
	"في-المساء ليلاً نیمهشب": night,
	"gabi": evening,
})
