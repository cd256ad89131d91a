package capsule

import (
	"crypto/ed25519"
	"encoding/hex"
	"strings"

	"github.com/orrery/orrery/nexus/internal/kiperr"
)

const keyPrefix = "ed25519:"

// PublicKey is the name under which a private key signs: "ed25519:" and 64
// hexadecimal digits.
func PublicKey(key ed25519.PrivateKey) string {
	return keyPrefix + hex.EncodeToString(key.Public().(ed25519.PublicKey))
}

// ParsePublicKey reads what PublicKey wrote.
func ParsePublicKey(text string) (ed25519.PublicKey, error) {
	key, err := hex.DecodeString(strings.TrimPrefix(text, keyPrefix))
	if err != nil || len(key) != ed25519.PublicKeySize || text != keyPrefix+hex.EncodeToString(key) {
		return nil, kiperr.New(kiperr.InvalidIdentifier, "%.24q… is not a public key", text).
			WithHint("a public key is %q and 64 hexadecimal digits", keyPrefix)
	}
	return key, nil
}
