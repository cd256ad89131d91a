package cell

import (
	"strings"
	"time"
)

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
	fillers = index(map[string]bool{
		"t at on of in the st nd rd th um uhr à le du de del la las a l après às as da alle ore di om s kl klo o godz r г в о ч น เวลา hari lúc h hs hrs min ng ին": true,
		"mon tue tues wed thu thur thurs fri sat sun monday tuesday wednesday thursday friday saturday sunday":                                                      true,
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
