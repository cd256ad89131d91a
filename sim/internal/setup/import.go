package setup

// importSettings say what the trace's files leave open. The engine only records them.
type importSettings struct {
	Map       string `yaml:"map" doc:"which of a table's columns hold which fields, as in time=Date+Clock,text=Body"`
	Timezone  string `yaml:"timezone" doc:"the zone of times that name none, such as Europe/Oslo or +05:30; UTC if empty"`
	Start     string `yaml:"start" doc:"when a file that has no dates starts"`
	TimeUnit  string `yaml:"time_unit" doc:"the unit of times that are numbers: ns, us, ms, s, min, h, days or spreadsheet"`
	Dates     string `yaml:"dates" doc:"the order of ambiguous dates: dmy, mdy or ymd"`
	Decimal   string `yaml:"decimal" doc:"the decimal mark of ambiguous numbers: point or comma"`
	Encoding  string `yaml:"encoding" doc:"the encoding of text that is neither Unicode nor Windows-1252"`
	Missing   string `yaml:"missing" doc:"the numbers in a table that stand for no value, as in -999,99, or none"`
	Where     string `yaml:"where" doc:"which rows of a table to read, as in participant=p01"`
	Backdated string `yaml:"backdated" doc:"what a WhatsApp heading is that is over a day older than the message above it: pasted or message"`
	Failed    string `yaml:"failed" doc:"a regular expression that the result of a failed tool matches, in a list of OpenAI messages, or none"`
	Pool      bool   `yaml:"pool" default:"false" doc:"whether the ratings of several people may become one actor's stress and support"`
}
