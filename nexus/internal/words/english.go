package words

import "strings"

// Function holds the words that carry grammar and no topic.
var Function = NewSet(`a about above after again all also am an and any anyone anything are as at be because been
	before being below between both but by can cannot could d did didn do does doesn doing don done down during each either else ever
	few for from had has have having he her here hers herself him himself his how i if in into is isn it its itself
	just ll m may me might more most much must my myself no nor not now of off on once only or other our ours ourselves out over
	re s shall she should so some someone something such t than that the their theirs them themselves then there these they this
	those through to too under until up us ve very was wasn we were what when where whether which while who whom whose why will
	with would yet you your yours yourself`)

// irregular maps the forms that no suffix rule finds to their base.
var irregular = func() map[string]string {
	const table = `become:became begin:began,begun break:broke,broken bring:brought build:built buy:bought catch:caught
		choose:chose,chosen come:came do:done draw:drew,drawn drink:drank,drunk drive:drove,driven eat:ate,eaten fall:fell,fallen
		feed:fed feel:felt fight:fought find:found fly:flew,flown forget:forgot,forgotten get:got,gotten give:gave,given
		go:went,gone,goes grow:grew,grown hear:heard hold:held keep:kept know:knew,known lead:led learn:learnt leave:left
		lend:lent lose:lost make:made mean:meant meet:met pay:paid ride:rode,ridden run:ran say:said see:saw,seen seek:sought
		sell:sold send:sent shoot:shot sing:sang,sung sit:sat sleep:slept speak:spoke,spoken spend:spent stand:stood
		steal:stole,stolen swim:swam,swum take:took,taken teach:taught tell:told think:thought throw:threw,thrown
		wake:woke,woken wear:wore,worn win:won write:wrote,written
		child:children person:people man:men woman:women foot:feet tooth:teeth mouse:mice wife:wives
		favorite:favourite,favourites color:colour,colours`
	base := map[string]string{}
	for _, row := range strings.Fields(table) {
		lemma, forms, _ := strings.Cut(row, ":")
		for _, form := range strings.Split(forms, ",") {
			base[form] = lemma
		}
	}
	return base
}()

// Base returns the base of an irregular form, such as "sell" for "sold", and
// any other word unchanged.
func Base(word string) string {
	if base, ok := irregular[word]; ok {
		return base
	}
	return word
}
