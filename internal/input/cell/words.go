package cell

import (
	"strings"
	"time"
)

// period is a part of the day, as a twelve-hour clock names it.
type period uint8

const (
	morning   period = iota + 1 // 12 is midnight
	afternoon                   // 12 is noon
	midday                      // 10 to 5, around noon
	night                       // 6 to 5, around midnight
)

func (p period) hour(h int) int {
	switch {
	case p == 0 || h > 12:
		return h
	case p == afternoon, p == midday && h%12 < 10, p == night && h%12 >= 6:
		return h%12 + 12
	}
	return h % 12
}

func index[T any](lists map[string]T) map[string]T {
	words := map[string]T{}
	for list, value := range lists {
		for word := range strings.FieldsSeq(list) {
			words[word] = value
		}
	}
	return words
}

// Words are spelled as plain gives them, without dots.
var (
	periods = index(map[string]period{
		"am morning vorm vormittags morgens matin mañana manhã madrugada mattina ochtends fm ap dop öö πμ дп утра sa sáng pg pagi":   morning,
		"ص صباحًا قظ قبلازظهر صبح पूर्वाह्न सुबह 上午 早上 清晨 凌晨 午前 朝 오전 새벽 아침 לפנהצ":                                                    morning,
		"pm afternoon evening nachm nachmittags abends midi soir tarde pomeriggio sera middags avonds em ip odp ös μμ пп вечера дня": afternoon,
		"ch chiều tối ptg petang sore م مساءً بظ بعدازظهر عصر अपराह्न शाम 下午 傍晚 午後 夕方 오후 저녁 אחהצ":                                    afternoon,
		"noon mittags mediodía siang trưa tengah दोपहर 中午 昼 정오 ظهر":                                                                  midday,
		"night midnight nachts noche noite nuit notte malam đêm ночи रात 晚上 午夜 半夜 夜 밤 شب":                                            night,

		"vm umaga सकाळी पहाटे સવારે সকাল ভোর முற்பகல் காலை ಪೂರ್ವಾಹ್ನ ఉదయం":                morning,
		"nm hapon संध्याकाळी सायंकाळी સાંજે বিকাল সন্ধ্যা பிற்பகல் மாலை ಅಪರಾಹ್ನ సాయంత్రం": afternoon,
		"tanghali दुपारी બપોરે দুপুর நண்பகல் మధ్యాహ్నం":                                   midday,
		"gabi hatinggabi रात्री રાત્રે রাত্রি இரவு రాత్రి":                                night,
	})

	fillers = index(map[string]bool{
		"t at on of in the st nd rd th um uhr à le du de del la las a l après às as da alle ore di om s kl klo o godz r г в о ч น เวลา hari lúc h hs hrs min ng": true,
		"mon tue tues wed thu thur thurs fri sat sun monday tuesday wednesday thursday friday saturday sunday":                                                   true,
	})

	// yearFirst are the marks of the languages that always write year, month, day.
	yearFirst = index(map[string]bool{"年 月 日 년 월 일 上午 下午 早上 晚上 中午 凌晨 清晨 傍晚 午前 午後 오전 오후": true})

	// zoneHours leaves out the names that several zones share, such as CST, IST and BST.
	zoneHours = index(map[string]int{
		"z utc gmt wet": 0, "cet mez west": 1, "cest mesz eet": 2, "eest msk": 3, "jst kst": 9, "aest": 10, "aedt": 11,
		"edt": -4, "est cdt": -5, "mdt": -6, "mst pdt": -7, "pst": -8,
	})

	months = index(map[string]time.Month{
		"jan january januar jän janv janvier ene enero janeiro gen gennaio januari":  time.January,
		"feb february februar févr février febrero fev fevereiro febbraio februari":  time.February,
		"mar march mär märz mrz mars marzo março mrt maart":                          time.March,
		"apr april avr avril abr abril aprile":                                       time.April,
		"may mai mayo maio mag maggio mei maj":                                       time.May,
		"jun june juni juin junio junho giu giugno":                                  time.June,
		"jul july juli juil juillet julio julho lug luglio":                          time.July,
		"aug august août ago agosto augustus":                                        time.August,
		"sep sept september septembre septiembre set setembro settembre":             time.September,
		"oct october okt oktober octobre octubre out outubro ott ottobre":            time.October,
		"nov november novembre noviembre novembro":                                   time.November,
		"dec december dez dezember déc décembre dic diciembre dezembro dicembre des": time.December,
	})
)
