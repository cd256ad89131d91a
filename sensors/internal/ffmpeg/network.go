package ffmpeg

import (
	"fmt"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/orrery/orrery/internal/fault"
)

// passwordVariables hold the password for a URL that names only a user, so that none need be typed in a command.
var passwordVariables = map[Medium]string{Video: "ORRERY_CAMERA_PASSWORD", Audio: "ORRERY_MIC_PASSWORD"}

// passwordPlace stands for that password in any part of a URL.
const passwordPlace = "{password}"

// certificateVariables name a PEM file that vouches for a stream's TLS certificate, which a camera often signs itself.
var certificateVariables = map[Medium]string{Video: "ORRERY_CAMERA_CERTIFICATE", Audio: "ORRERY_MIC_CERTIFICATE"}

var schemes = []string{"rtsp", "rtsps", "http", "https", "rtmp", "rtmps", "srt", "tcp", "udp"}

// network readies a stream for a version of ffmpeg.
func network(medium Medium, source, version string) (Input, error) {
	if strings.Contains(source, passwordPlace) {
		password := os.Getenv(passwordVariables[medium])
		if password == "" {
			return Input{}, fault.Errorf("the %s's address has %s, and %s is not set; put the password there", medium, passwordPlace, passwordVariables[medium])
		}
		source = strings.ReplaceAll(source, passwordPlace, strings.ReplaceAll(url.QueryEscape(password), "+", "%20"))
	}
	address, err := url.Parse(source)
	// An @ after the host means that a password held a / or a ?, and its start was taken for the host.
	if err != nil || address.Host == "" || strings.ContainsFunc(source, unicode.IsControl) || address.User == nil && strings.Contains(source, "@") && address.Port() != "" {
		// The parser's error would repeat the password.
		return Input{}, fault.Errorf("the %s's address is not a URL such as rtsp://user:{password}@host/stream; write / ? # @ %% in a password as %%2F %%3F %%23 %%40 %%25", medium)
	}
	if !slices.Contains(schemes, address.Scheme) {
		return Input{}, fault.Errorf("a %s cannot be read over %s; use one of %s", medium, address.Scheme, strings.Join(schemes, ", "))
	}
	source = address.Scheme + source[len(address.Scheme):] // ffmpeg knows it only in lower case
	if password := os.Getenv(passwordVariables[medium]); password != "" && address.User != nil {
		if _, typed := address.User.Password(); !typed {
			address.User = url.UserPassword(address.User.Username(), password)
			source = address.String()
		}
	}
	var options []string
	if address.Scheme == "rtsp" {
		options = []string{"-rtsp_flags", "prefer_tcp"}
	}
	if certificate := os.Getenv(certificateVariables[medium]); certificate != "" && slices.Contains([]string{"rtsps", "https", "rtmps"}, address.Scheme) {
		if _, err := os.Stat(certificate); err != nil || strings.ContainsFunc(certificate, unicode.IsControl) {
			return Input{}, fault.Errorf("%s is %q, which is no file that this user can read; name the %s's certificate, in PEM", certificateVariables[medium], certificate, medium)
		}
		if noScriptOptions.MatchString(version) || address.Scheme == "rtsps" && noRTSPCertificates.MatchString(version) {
			return Input{}, fault.Errorf("ffmpeg %s cannot check a certificate over %s; upgrade it, or unset %s", version, address.Scheme, certificateVariables[medium])
		}
		options = []string{"-tls_verify", "1", "-ca_file", quote(certificate)}
	}
	protocols := strings.Join(schemes, ",") + ",rtp,tls,crypto,httpproxy,pipe"
	return Input{
		Medium: medium, Name: address.Scheme + "://" + address.Host, Host: address.Host,
		Recorded: strings.HasPrefix(address.Scheme, "http") && hasExtension(address.Path, ".mp4", ".mov", ".mkv", ".avi"),
		ways:     [][]string{slices.Concat(brisk, []string{"-protocol_whitelist", protocols, "-f", "concat", "-safe", "0", "-i", "pipe:0"})},
		script:   script(source, version, options),
		secrets:  Secrets(source),
	}, nil
}

// noScriptOptions matches the versions of ffmpeg whose scripts cannot give a stream options.
var noScriptOptions = regexp.MustCompile(`^n?[0-4]\.`)

// noRTSPCertificates matches the versions whose RTSP client is not known to pass a certificate on to TLS.
var noRTSPCertificates = regexp.MustCompile(`^n?[0-7]\.`)

func quote(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }

// script names a stream in the format of ffmpeg's concat demuxer. That is the way to give ffmpeg
// a URL outside its arguments, which every user of the machine can read in the process list.
func script(source, version string, options []string) string {
	text := "ffconcat version 1.0\nfile " + quote(source) + "\n"
	if noScriptOptions.MatchString(version) {
		return text
	}
	for option := range slices.Chunk(slices.Concat(brisk, options), 2) {
		text += fmt.Sprintf("option %s %s\n", strings.TrimPrefix(option[0], "-"), option[1])
	}
	return text
}

// Secrets returns the parts of a source that must be stored nowhere, longest first.
// Cameras take passwords in the user part, the path and the query alike.
func Secrets(source string) []string {
	if !strings.Contains(source, "://") {
		return nil
	}
	secrets := []string{source}
	if address, err := url.Parse(source); err == nil {
		password, _ := address.User.Password()
		secrets = append(secrets, address.RawQuery, address.User.String(), password)
	}
	return slices.DeleteFunc(secrets, func(s string) bool { return s == "" })
}
