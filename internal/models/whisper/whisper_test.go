package whisper

import "testing"

func TestRemarksAreNotWords(t *testing.T) {
	for text, want := range map[string]string{
		" [BLANK_AUDIO]\n": "", "(wind blowing) ♪ ...": "", " *sighs* Well,\n hello.": "Well, hello.", "你好": "你好",
	} {
		if got := words(text); got != want {
			t.Errorf("%q gave %q", text, got)
		}
	}
}

func TestTheKeyGoesOnlyToOpenAIsAPI(t *testing.T) {
	t.Setenv("OPENAI_API_KEY", "k")
	for address, want := range map[string][2]string{
		"http://h:1/":                        {"/inference", ""},
		"http://h:1/inference":               {"/inference", ""},
		"http://h:1/openai/v1/":              {"/openai/v1/audio/transcriptions", "k"},
		"http://h:1/v1/audio/transcriptions": {"/v1/audio/transcriptions", "k"},
	} {
		if c, err := New(address, "", ""); err != nil || [2]string{c.address.Path, c.key} != want {
			t.Errorf("%s: %+v, %v", address, c, err)
		}
	}
}
